from django.urls import path

from review.reviewing.labels import views

urlpatterns = [path("runs/<int:pk>/labels/", views.labels, name="run-labels")]
