from django.urls import path

from review.custody.bundles import views

urlpatterns = [
    path("runs/<int:pk>/bundle/", views.bundle_page, name="run-bundle"),
    path("runs/<int:pk>/bundle/download/", views.download_bundle, name="run-bundle-download"),
]
