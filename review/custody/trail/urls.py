from django.urls import path

from review.custody.trail import views

urlpatterns = [
    path("trail/", views.trail_page, name="trail"),
    path("trail/verify/", views.verify, name="trail-verify"),
]
