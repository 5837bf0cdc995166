from django.urls import path

from datasets.catalogue import views

urlpatterns = [
    path("datasets/catalogue/", views.catalogue, name="catalogue"),
    path("datasets/catalogue/import/", views.import_benchmarks, name="catalogue-import"),
    path("datasets/catalogue/manifest.json", views.manifest, name="catalogue-manifest"),
]
