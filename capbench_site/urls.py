from django.urls import path

from capbench_site import error_pages
from capbench_site.discovery import routes_of
from capbench_site.health import health

APPS = ("capbench_site", "datasets", "evaluation", "review")

urlpatterns = [
    path("health/", health, name="health"),
    *(route for app in APPS for route in routes_of(app)),
]

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error
