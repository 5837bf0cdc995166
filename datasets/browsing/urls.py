from django.urls import path

from datasets.browsing import about_views, task_views, views

urlpatterns = [
    path("datasets/", views.dataset_list, name="datasets"),
    path("datasets/<int:pk>/", views.task_list, name="dataset"),
    path("datasets/<int:pk>/flag/", views.flag_in_bulk, name="dataset-flag"),
    path("datasets/<int:pk>/about/", about_views.about_page, name="dataset-about"),
    path("datasets/<int:pk>/describe/", about_views.describe, name="dataset-describe"),
    path("datasets/<int:pk>/add/", task_views.add_task, name="task-add"),
    path("tasks/<int:pk>/flag/", task_views.flag_task, name="task-flag"),
    path("tasks/<int:pk>/edit/", task_views.edit_task, name="task-edit"),
    path("tasks/<int:pk>/replace/", task_views.replace_task, name="task-replace"),
]
