from django.urls import path

from evaluation.llm import views

urlpatterns = [
    path("endpoints/", views.endpoint_list, name="endpoints"),
    path("endpoints/add/", views.add, name="endpoint-add"),
    path("endpoints/try/", views.try_out, name="endpoint-try"),
    path("endpoints/<int:pk>/remove/", views.remove, name="endpoint-remove"),
]
