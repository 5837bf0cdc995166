from django.urls import path

from review.reviewing.judge import run_views, views

urlpatterns = [
    path("runs/<int:pk>/judge/", run_views.tab, name="run-judge"),
    path("runs/<int:pk>/judge/ask/", run_views.ask, name="run-judge-ask"),
    path("runs/<int:pk>/judge/policy/", run_views.policy, name="run-judge-policy"),
    path("judges/", views.judge_list, name="judges"),
    path("judges/<int:pk>/", views.judge_page, name="judge"),
    path("judges/rubric/", views.rubric, name="judge-rubric"),
    path("judges/try/", views.try_judge, name="judge-try"),
    path("judges/trials/", views.trials, name="judge-trials"),
]
