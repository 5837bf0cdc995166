from django.urls import path

from review.reporting.results import views

urlpatterns = [
    path("runs/<int:pk>/results/", views.results_page, name="run-results"),
    path("results/<int:pk>/", views.result_page, name="result"),
]
