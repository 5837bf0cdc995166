from django.apps import AppConfig
from django.db.backends.signals import connection_created

from capbench_site.core.discovery import connect_parts
from capbench_site.core.turns import watch_the_lock


class SiteConfig(AppConfig):
    name = "capbench_site"

    def ready(self) -> None:
        connection_created.connect(watch_the_lock)
        connect_parts(self.name)
