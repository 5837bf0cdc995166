from django.urls import path

from review.reporting.samples import views

urlpatterns = [path("runs/<int:pk>/samples/", views.samples, name="run-samples")]
