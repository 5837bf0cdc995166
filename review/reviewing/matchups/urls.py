from django.urls import path

from review.reviewing.matchups import views

urlpatterns = [
    path("matchups/", views.matchup_list, name="matchups"),
    path("matchups/<int:pk>/", views.matchup_page, name="matchup"),
    path("matchups/<int:pk>/choose/", views.screen, name="matchup-screen"),
    path("matchups/<int:pk>/prefer/", views.prefer, name="matchup-prefer"),
    path("matchups/<int:pk>/undo/", views.undo, name="matchup-undo"),
    path("matchups/<int:pk>/export/", views.export, name="matchup-export"),
    path("runs/<int:pk>/matchups/", views.draw, name="matchup-draw"),
]
