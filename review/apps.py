from django.apps import AppConfig

from capbench_site.core.discovery import connect_parts


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        connect_parts(self.name)
