from django.urls import path

from review.reviewing.uploads import views

urlpatterns = [
    path("runs/upload/", views.upload_run, name="run-upload"),
    path("runs/<int:pk>/decisions/upload/", views.upload_decisions, name="decisions-upload"),
]
