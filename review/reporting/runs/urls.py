from django.urls import path

from review.reporting.runs import views

urlpatterns = [
    path("", views.run_list, name="runs"),
    path("runs/<int:pk>/scoring/", views.scoring_page, name="run-scoring"),
    path("runs/<int:pk>/rescore/", views.rescore, name="run-rescore"),
]
