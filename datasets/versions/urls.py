from django.urls import path

from datasets.versions import draft_views, views

_VERSION = "datasets/<int:pk>/versions/<int:number>"

urlpatterns = [
    path("datasets/<int:pk>/versions/", views.version_list, name="dataset-versions"),
    path("datasets/<int:pk>/diff/", views.version_diff, name="dataset-diff"),
    path(f"{_VERSION}/export/<slug:format>/", views.export_version, name="dataset-export"),
    path(f"{_VERSION}/roll-back/", views.roll_back, name="dataset-rollback"),
    path("datasets/<int:pk>/draft/", draft_views.draft_page, name="dataset-draft"),
    path("datasets/<int:pk>/draft/publish/", draft_views.publish_draft, name="dataset-publish"),
    path("datasets/<int:pk>/draft/discard/", draft_views.discard_draft, name="draft-discard"),
    path(
        "datasets/<int:pk>/draft/discard/<int:change_pk>/",
        draft_views.discard_task,
        name="draft-discard-task",
    ),
]
