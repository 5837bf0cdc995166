"""Each job of an app is a subpackage, with its own `models`, `urls`, `jobs` and `listeners`."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from django.urls import URLResolver, include, path

_put_off: list[str] | None = None


def import_parts(app: str, name: str) -> list[ModuleType]:
    """Import the module called `name` from every subpackage of `app` that has one."""
    folder = Path(import_module(app).__path__[0])
    found = [*folder.glob(f"*/{name}.py"), *folder.glob(f"[!_]*/[!_]*/{name}.py")]
    packages = sorted(
        (file.parent.relative_to(folder).parts for file in found), key=lambda p: p[-1]
    )
    # The scoring library and the API's resources only happen to use these names.
    ours = (parts for parts in packages if not {"scoring", "resources"} & set(parts))
    return [import_module(".".join((app, *parts, name))) for parts in ours]


def connect_parts(app: str) -> None:
    """Register its kinds of job, and its listeners."""
    if _put_off is None:
        import_parts(app, "jobs")
        import_parts(app, "listeners")
    else:
        _put_off.append(app)


def put_off_connecting() -> None:
    """For a command that only reads: jobs and listeners import nearly the whole product."""
    global _put_off
    _put_off = []


def connect_now() -> None:
    global _put_off
    apps, _put_off = _put_off or [], None
    for app in apps:
        connect_parts(app)


def routes_of(app: str) -> list[URLResolver]:
    return [path("", include(module)) for module in import_parts(app, "urls")]
