from django.urls import path

from datasets.versions import draft_views

urlpatterns = [
    path("datasets/<int:pk>/draft/", draft_views.draft_page, name="dataset-draft"),
    path("datasets/<int:pk>/draft/publish/", draft_views.publish_draft, name="dataset-publish"),
    path("datasets/<int:pk>/draft/discard/", draft_views.discard_draft, name="draft-discard"),
    path(
        "datasets/<int:pk>/draft/discard/<int:change_pk>/",
        draft_views.discard_task,
        name="draft-discard-task",
    ),
]
