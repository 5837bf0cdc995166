from django.urls import path

from review.custody.erasing import views

urlpatterns = [
    path("runs/<int:pk>/erase/", views.erase_run, name="run-erase"),
    path("datasets/<int:pk>/erase/", views.erase_dataset, name="dataset-erase"),
]
