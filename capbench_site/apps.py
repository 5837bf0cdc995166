from django.apps import AppConfig

from capbench_site.core.discovery import connect_parts


class SiteConfig(AppConfig):
    name = "capbench_site"

    def ready(self) -> None:
        connect_parts(self.name)
