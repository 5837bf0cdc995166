from django.urls import path

from datasets.browsing import about_views, draft_views, task_views, version_views, views

_VERSION = "datasets/<int:pk>/versions/<int:number>"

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
    path("datasets/<int:pk>/versions/", version_views.version_list, name="dataset-versions"),
    path("datasets/<int:pk>/diff/", version_views.version_diff, name="dataset-diff"),
    path(f"{_VERSION}/export/<slug:format>/", version_views.export_version, name="dataset-export"),
    path(f"{_VERSION}/roll-back/", version_views.roll_back, name="dataset-rollback"),
    path("datasets/<int:pk>/draft/", draft_views.draft_page, name="dataset-draft"),
    path("datasets/<int:pk>/draft/publish/", draft_views.publish_draft, name="dataset-publish"),
    path("datasets/<int:pk>/draft/discard/", draft_views.discard_draft, name="draft-discard"),
    path(
        "datasets/<int:pk>/draft/discard/<int:change_pk>/",
        draft_views.discard_task,
        name="draft-discard-task",
    ),
]
