from django.urls import path

from review.reporting.tasks import views

urlpatterns = [path("tasks/<int:pk>/", views.task_page, name="task")]
