"""Making a backup: every table as it stood at one moment, with nobody kept waiting."""

import os
import tempfile
from pathlib import Path
from typing import IO

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from capbench_site.core.canonical import timestamp
from capbench_site.core.errors import UserError
from capbench_site.core.moments import one_moment
from capbench_site.core.progress import SILENT, Progress
from capbench_site.running.backups import archive
from capbench_site.running.backups.archive import Manifest, Part
from capbench_site.running.backups.sequences import last_id
from capbench_site.running.backups.tables import columns_of, read_lines, tables_at
from capbench_site.running.database import refuse_unknown


def save_backup(path: Path, progress: Progress = SILENT) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.exists():
        raise UserError(f"{path} exists already, and a backup replaces nothing. Name a new file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    number, partial = tempfile.mkstemp(".partial", f".{path.name[:100]}.", path.parent)
    try:
        with os.fdopen(number, "wb") as file:
            manifest = _write(file, progress)
            file.flush()
            os.fsync(file.fileno())
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
    return manifest


def _write(file: IO[bytes], progress: Progress) -> Manifest:
    with archive.create(file) as zipped, one_moment(progress) as progress:
        made_at, loader = timestamp(timezone.now()), MigrationLoader(connection)
        migrations = sorted(loader.applied_migrations)
        refuse_unknown(loader, migrations, "This database")
        tables, parts = tables_at(loader, migrations), {}
        progress.stage("Backing up", len(tables))
        for name, table in tables.items():
            rows, sha256 = archive.add_table(zipped, name, read_lines(table))
            parts[name] = Part(columns_of(table), rows, sha256, last_id(table))
            progress.advance()
        manifest = Manifest(made_at, migrations, parts)
        archive.add_manifest(zipped, manifest)
    return manifest
