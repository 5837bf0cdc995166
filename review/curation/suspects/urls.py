from django.urls import path

from review.curation.suspects import views

urlpatterns = [
    path("datasets/<int:pk>/suspects/", views.suspects_page, name="dataset-suspects"),
    path("datasets/<int:pk>/suspects/propose/", views.propose_one, name="suspect-propose"),
]
