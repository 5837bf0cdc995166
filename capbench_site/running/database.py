"""Any command sets up an empty home, and brings an older one up to date."""

from collections.abc import Iterable
from pathlib import Path

from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.planner import teach_planner
from capbench_site.signing.sharing import share_secret_key


def prepare_database() -> None:
    with held("migrate"):
        if not _is_up_to_date():
            _migrate()
        share_secret_key()


def _is_up_to_date() -> bool:
    """By the files' names alone, since loading them would slow every command."""
    folders = {app.label: Path(app.path, "migrations") for app in apps.get_app_configs()}
    on_disk = {(app, f.stem) for app, folder in folders.items() for f in folder.glob("[0-9]*.py")}
    return on_disk == MigrationRecorder(connection).applied_migrations().keys()


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    refuse_unknown(executor.loader, executor.loader.applied_migrations, "This database")
    targets = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(targets):
        executor.migrate(targets)
        teach_planner()


def refuse_unknown(loader: MigrationLoader, applied: Iterable[tuple[str, str]], what: str) -> None:
    """Old code on a new schema would fail half way through a change, or miss a part of it."""
    known = set(loader.disk_migrations)
    known.update(old for migration in loader.disk_migrations.values() for old in migration.replaces)
    if unknown := sorted(key for key in applied if key not in known):
        raise UserError(
            f"{what} comes from a newer CapBench (it has the migration {'.'.join(unknown[0])}). "
            "Upgrade this one."
        )
