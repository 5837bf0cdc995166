from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from capbench_site.running import commands
from capbench_site.running.backups.saving import save_backup
from capbench_site.running.database import prepare_database


class Command(commands.Command):
    help = "Save the whole database to one file. People can go on working meanwhile."
    needs_database = False  # it must not migrate: this may be the backup before an upgrade

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--out", required=True, help="a new .zip file, or a folder for one named by the time"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        out = Path(options["out"]).expanduser()
        if out.is_dir() or options["out"].endswith("/"):
            out /= f"capbench-{timezone.now():%Y%m%dT%H%M%SZ}.zip"
        if not MigrationRecorder(connection).has_table():
            self.progress.warn("This home is empty. Is CAPBENCH_HOME or DATABASE_URL set?")
            prepare_database()
        manifest = save_backup(out, self.progress)
        size = out.stat().st_size
        return {"out": str(out), "made_at": manifest.made_at, "rows": manifest.rows, "bytes": size}

    def describe(self, outcome: dict[str, Any]) -> str:
        return f"Saved {outcome['rows']:,} rows to {outcome['out']} ({outcome['bytes']:,} bytes)."
