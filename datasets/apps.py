from django.apps import AppConfig

from capbench_site.core.discovery import connect_parts


class DatasetsConfig(AppConfig):
    name = "datasets"

    def ready(self) -> None:
        connect_parts(self.name)
