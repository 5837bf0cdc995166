"""Restoring a backup into an empty database of either kind, in one transaction."""

from collections.abc import Mapping
from pathlib import Path

from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.planner import teach_planner
from capbench_site.core.progress import SILENT, Progress
from capbench_site.running.backups.archive import Backup, Manifest
from capbench_site.running.backups.sequences import set_last_id
from capbench_site.running.backups.tables import Table, columns_of, tables_at, write_lines
from capbench_site.running.database import prepare_database, refuse_unknown

ELSEWHERE = "Point CAPBENCH_HOME at a new folder, or DATABASE_URL at a new database."


def restore_backup(path: Path, progress: Progress = SILENT) -> Manifest:
    """An older release's backup is loaded into that release's schema, and then migrated."""
    with path.open("rb") as file, held("migrate"):
        backup = Backup(path, file)
        executor = MigrationExecutor(connection)
        loader = executor.loader
        refuse_unknown(loader, backup.manifest.migrations, str(path))
        refuse_unknown(loader, loader.applied_migrations, "This database")
        _refuse_to_overwrite(tables_at(loader, loader.applied_migrations))
        _check(backup, progress)
        tables = _make_tables(executor, backup)
        try:
            _load(backup, tables, progress)
        except (DataError, IntegrityError) as error:
            cause = " ".join(str(error).split())[:400]
            raise UserError(f"The database refuses {path}: {cause} Nothing was restored.") from None
        prepare_database()
    return backup.manifest


def _refuse_to_overwrite(tables: Mapping[str, Table]) -> None:
    if used := next((name for name, table in tables.items() if table._base_manager.exists()), None):
        raise UserError(
            f"This database holds data (in {used}), and `restore` overwrites nothing. {ELSEWHERE}"
        )


def _check(backup: Backup, progress: Progress) -> None:
    progress.stage("Checking", backup.manifest.rows)
    for name in backup.manifest.tables:
        for lines in backup.batches(name):
            progress.advance(len(lines))


def _make_tables(executor: MigrationExecutor, backup: Backup) -> dict[str, Table]:
    loader, manifest = executor.loader, backup.manifest
    wanted = {key for key in manifest.migrations if key in loader.graph.nodes}
    applied = {key for key in loader.applied_migrations if key in loader.graph.nodes}
    if applied - wanted:
        raise UserError(
            f"{backup.path} is older than this database's tables. {ELSEWHERE} "
            "Then run `restore` before any other command."
        )
    tables = tables_at(loader, wanted)
    saved = {name: part.columns for name, part in manifest.tables.items()}
    if saved != {name: columns_of(table) for name, table in tables.items()}:
        raise UserError(f"The tables in {backup.path} are not those that its migrations make.")
    targets = loader.graph.leaf_nodes()
    whole = executor.migration_plan(targets)
    if plan := [(step, back) for step, back in whole if (step.app_label, step.name) in wanted]:
        executor.migrate(targets, plan)
        teach_planner()
    return tables


def _load(backup: Backup, tables: Mapping[str, Table], progress: Progress) -> None:
    # Keys are checked once, at the end: rows may point forwards, and tables at each other.
    with connection.constraint_checks_disabled(), transaction.atomic():
        _on_postgres("LOCK TABLE {} IN EXCLUSIVE MODE", tables)
        _refuse_to_overwrite(tables)  # a server may have been running all along
        progress.stage("Restoring", backup.manifest.rows)
        for name, table in tables.items():
            part = backup.manifest.tables[name]
            for lines in backup.batches(name):
                _write(table, part.columns, lines)
                progress.advance(len(lines))
            if part.last_id:
                set_last_id(table, part.last_id)
        _on_postgres("ANALYZE {}", tables)
        connection.check_constraints()


def _write(table: Table, columns: list[str], lines: list[bytes]) -> None:
    try:
        write_lines(table, columns, lines)
    except DataError as error:  # such as a NUL, which SQLite stores and PostgreSQL does not
        raise DataError(f"in the table {table._meta.db_table}, {error}.") from error


def _on_postgres(statement: str, tables: Mapping[str, Table]) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statement.format(", ".join(map(connection.ops.quote_name, tables))))
