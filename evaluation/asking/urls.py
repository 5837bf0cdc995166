from django.urls import path

from evaluation.asking import run_views, views

urlpatterns = [
    path("runs/ask/", views.ask_page, name="run-model"),
    path("runs/ask/check/", views.check, name="run-model-check"),
    path("runs/ask/start/", views.start, name="run-model-start"),
    path("runs/ask/batch/", views.batch, name="run-model-batch"),
    path("runs/ask/candidates/<int:pk>/forget/", views.forget, name="candidate-forget"),
    path("runs/ask/<int:pk>/", run_views.asked_run, name="asked-run"),
    path("runs/ask/<int:pk>/resume/", run_views.resume, name="asked-run-resume"),
    path("runs/ask/<int:pk>/discard/", run_views.discard, name="asked-run-discard"),
    path("runs/ask/<int:pk>/checkpoint.jsonl", run_views.checkpoint, name="asked-run-checkpoint"),
]
