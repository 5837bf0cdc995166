from django.urls import path

from datasets.lint import views

urlpatterns = [
    path("datasets/<int:pk>/lint/", views.lint_page, name="dataset-lint"),
    path("datasets/<int:pk>/lint/mend/", views.mend, name="dataset-mend"),
]
