"""Each job of an app is a subpackage, with its own `models`, `urls`, `jobs` and `listeners`."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from django.urls import URLResolver, include, path


def import_parts(app: str, name: str) -> list[ModuleType]:
    """Import the module called `name` from every subpackage of `app` that has one."""
    folder = Path(import_module(app).__path__[0])
    found = [*folder.glob(f"*/{name}.py"), *folder.glob(f"*/*/{name}.py")]
    packages = sorted(
        (file.parent.relative_to(folder).parts for file in found), key=lambda p: p[-1]
    )
    # The scoring library and the API's resources only happen to use these names.
    ours = (parts for parts in packages if not {"scoring", "resources"} & set(parts))
    return [import_module(".".join((app, *parts, name))) for parts in ours]


def connect_parts(app: str) -> None:
    import_parts(app, "jobs")
    import_parts(app, "listeners")


def routes_of(app: str) -> list[URLResolver]:
    return [path("", include(module)) for module in import_parts(app, "urls")]
