from django.urls import path

from datasets.access import views

urlpatterns = [
    path("datasets/<int:pk>/access/", views.access_page, name="dataset-access"),
    path("datasets/<int:pk>/access/restrict/", views.restrict, name="dataset-restrict"),
    path("datasets/<int:pk>/access/grant/", views.grant, name="dataset-grant"),
]
