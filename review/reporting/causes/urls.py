from django.urls import path

from review.reporting.causes import views

urlpatterns = [
    path("runs/<int:pk>/causes/", views.causes_page, name="run-causes"),
    path("runs/<int:pk>/causes/cases/", views.cases_page, name="run-causes-cases"),
]
