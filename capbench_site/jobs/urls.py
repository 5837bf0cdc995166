from django.urls import path

from capbench_site.jobs import views

urlpatterns = [
    path("jobs/", views.job_list, name="jobs"),
    path("jobs/<int:pk>/", views.job_page, name="job"),
    path("jobs/<int:pk>/cancel/", views.cancel_job, name="job-cancel"),
    path("jobs/<int:pk>/retry/", views.retry_job, name="job-retry"),
]
