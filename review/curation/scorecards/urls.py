from django.urls import path

from review.curation.scorecards import views

urlpatterns = [
    path("datasets/<int:pk>/scorecard/", views.scorecard, name="dataset-scorecard"),
    path("datasets/<int:pk>/scorecard/edit/", views.edit, name="dataset-scorecard-edit"),
    path("datasets/<int:pk>/scorecard/preview/", views.preview, name="dataset-scorecard-preview"),
]
