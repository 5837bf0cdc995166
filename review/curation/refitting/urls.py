from django.urls import path

from review.curation.refitting import views

urlpatterns = [
    path("datasets/<int:pk>/refit/", views.start_refit, name="dataset-refit"),
    path("datasets/<int:pk>/refit/adopt/", views.adopt_weights, name="refit-adopt"),
]
