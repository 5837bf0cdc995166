from django.urls import path

from review.curation.drafting import views

urlpatterns = [
    path("datasets/start/", views.start, name="dataset-start"),
    path("datasets/<int:pk>/drafting/", views.tab, name="dataset-drafting"),
    path("datasets/<int:pk>/drafting/<slug:name>/", views.ask, name="dataset-drafting-ask"),
]
