from django.urls import path

from review.reviewing.queue import steps, views

urlpatterns = [
    path("review/", views.screen, name="review"),
    path("review/results/<int:pk>/", views.screen_of_one, name="review-result"),
    path("review/filters/", views.filters, name="review-filters"),
    path("review/history/", views.history, name="review-history"),
    path("tasks/<int:pk>/turns/", views.earlier_turns, name="task-turns"),
    path("review/load/", steps.load, name="review-load"),
    path("review/decide/", steps.decide, name="review-decide"),
    path("review/undo/", steps.undo, name="review-undo"),
    path("review/skip/", steps.skip, name="review-skip"),
    path("review/unskip/", steps.unskip, name="review-unskip"),
    path("review/bring-back/", steps.bring_back, name="review-bring-back"),
    path("review/reopen/", steps.reopen, name="review-reopen"),
    path("review/propose/", steps.propose, name="review-propose"),
    path("review/leave/", steps.leave, name="review-leave"),
]
