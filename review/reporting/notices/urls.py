from django.urls import path

from review.reporting.notices import views

urlpatterns = [
    path("notices/", views.page, name="notices"),
    path("notices/<int:pk>/send/", views.send_again, name="notice-send"),
    path("destinations/add/", views.add, name="destination-add"),
    path("destinations/<int:pk>/try/", views.try_out, name="destination-try"),
    path("destinations/<int:pk>/remove/", views.remove, name="destination-remove"),
]
