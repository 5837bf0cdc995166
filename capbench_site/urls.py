from django.urls import path

from capbench_site.core.discovery import routes_of
from capbench_site.running.health import health
from capbench_site.web import error_pages

APPS = ("capbench_site", "datasets", "evaluation", "review")

urlpatterns = [
    path("health/", health, name="health"),
    *(route for app in APPS for route in routes_of(app)),
]

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error
