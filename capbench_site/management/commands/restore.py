from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.running import commands
from capbench_site.running.backups.restoring import restore_backup


class Command(commands.Command):
    help = "Load a backup into an empty home or database, SQLite or PostgreSQL."
    needs_database = False  # the backup says which migrations come before its rows

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="made by `backup`")

    def run(self, **options: Any) -> dict[str, Any]:
        manifest = restore_backup(options["file"].expanduser(), self.progress)
        return {"made_at": manifest.made_at, "rows": manifest.rows}

    def describe(self, outcome: dict[str, Any]) -> str:
        moment = outcome["made_at"][:19].replace("T", " ")
        return f"Restored {outcome['rows']:,} rows, as they stood at {moment} UTC."
