"""Each job of an app is a subpackage, with its own `models`, `urls`, `jobs` and `listeners`."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from django.urls import URLResolver, include, path


def import_parts(app: str, name: str) -> list[ModuleType]:
    """Import the module called `name` from every subpackage of `app` that has one."""
    folder = Path(import_module(app).__path__[0])
    packages = sorted(found.parent.name for found in folder.glob(f"*/{name}.py"))
    # evaluation.scoring is a library, and takes no part in Django.
    return [import_module(f"{app}.{part}.{name}") for part in packages if part != "scoring"]


def connect_parts(app: str) -> None:
    import_parts(app, "jobs")
    import_parts(app, "listeners")


def routes_of(app: str) -> list[URLResolver]:
    return [path("", include(module)) for module in import_parts(app, "urls")]
