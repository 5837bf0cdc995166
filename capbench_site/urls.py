from typing import Any

from django.urls import path

from capbench_site.core.discovery import routes_of
from capbench_site.running.health import health
from capbench_site.web import error_pages

APPS = ("capbench_site", "datasets", "evaluation", "review")
BUSIEST = "review.reviewing.queue.urls"  # it goes first, since routes are tried one by one

_parts: list[Any] = [part for app in APPS for part in routes_of(app)]
urlpatterns = [
    path("health/", health, name="health"),
    *sorted(_parts, key=lambda part: part.urlconf_module.__name__ != BUSIEST),
]

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error
