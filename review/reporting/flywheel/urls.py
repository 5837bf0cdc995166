from django.urls import path

from review.reporting.flywheel import views

urlpatterns = [path("datasets/<int:pk>/flywheel/", views.flywheel, name="dataset-flywheel")]
