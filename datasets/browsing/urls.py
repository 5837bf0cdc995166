from django.urls import path

from datasets.browsing import task_views, views

urlpatterns = [
    path("datasets/", views.dataset_list, name="datasets"),
    path("datasets/<int:pk>/", views.task_list, name="dataset"),
    path("datasets/<int:pk>/flag/", views.flag_in_bulk, name="dataset-flag"),
    path("tasks/<int:pk>/flag/", task_views.flag_task, name="task-flag"),
]
