from django.urls import path

from review.reporting.comparing import views

urlpatterns = [
    path("compare/", views.compare_page, name="compare"),
    path("compare/choose/", views.choose_page, name="compare-choose"),
    path("compare/changes/", views.changes_page, name="compare-changes"),
    path("compare/changes/export/", views.export_changes, name="compare-export"),
    path("compare/tasks/", views.matrix_page, name="compare-matrix"),
    path("compare/leaderboard/", views.leaderboard_page, name="compare-leaderboard"),
    path("compare/memo/", views.download_memo, name="compare-memo"),
    path("datasets/<int:pk>/runs/", views.dataset_runs, name="dataset-runs"),
]
