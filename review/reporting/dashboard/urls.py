from django.urls import path

from review.reporting.dashboard import views

urlpatterns = [
    path("runs/<int:pk>/", views.run_page, name="run"),
    path("runs/<int:pk>/source/", views.source_page, name="run-source"),
]
