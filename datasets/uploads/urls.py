from django.urls import path

from datasets.uploads import views

urlpatterns = [
    path("datasets/upload/", views.upload_tasks, name="dataset-upload"),
    path("uploads/<int:pk>/", views.upload_page, name="upload"),
    path("uploads/<int:pk>/cancel/", views.cancel_upload, name="upload-cancel"),
]
