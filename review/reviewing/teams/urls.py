from django.urls import path

from review.reviewing.teams import views

urlpatterns = [
    path("runs/<int:pk>/team/", views.team, name="run-team"),
    path("runs/<int:pk>/team/policy/", views.change_policy, name="run-team-policy"),
    path("runs/<int:pk>/team/assign/", views.assign, name="run-assign"),
    path("assignments/<int:pk>/end/", views.unassign, name="assignment-end"),
]
