from django.urls import path

from review.reviewing.judge import pair_views, rubric_views, run_views, views

urlpatterns = [
    path("runs/<int:pk>/judge/", run_views.tab, name="run-judge"),
    path("runs/<int:pk>/judge/ask/", run_views.ask, name="run-judge-ask"),
    path("runs/<int:pk>/judge/policy/", run_views.policy, name="run-judge-policy"),
    path("runs/<int:pk>/judge/checks/", run_views.more_checks, name="run-judge-checks"),
    path("datasets/<int:pk>/rubric/", rubric_views.page, name="dataset-rubric"),
    path("datasets/<int:pk>/rubric/save/", rubric_views.save, name="dataset-rubric-save"),
    path(
        "datasets/<int:pk>/rubric/default/", rubric_views.use_default, name="dataset-rubric-default"
    ),
    path(
        "datasets/<int:pk>/rubric/examples/", rubric_views.examples, name="dataset-rubric-examples"
    ),
    path("matchups/<int:pk>/judge/", pair_views.page, name="matchup-judge"),
    path("matchups/<int:pk>/judge/ask/", pair_views.ask, name="matchup-judge-ask"),
    path("judges/", views.judge_list, name="judges"),
    path("judges/<int:pk>/", views.judge_page, name="judge"),
    path("judges/rubric/", views.rubric, name="judge-rubric"),
    path("judges/try/", views.try_judge, name="judge-try"),
    path("judges/trials/", views.trials, name="judge-trials"),
]
