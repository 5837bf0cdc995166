from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.running import commands
from datasets.sheets.writing import write_sheet
from datasets.tasks.selectors import find_dataset, version_of
from datasets.versions.exporting import record_export, task_rows
from datasets.writing import format_of, write_rows


class Command(commands.Command):
    help = "Write a version of a dataset to a file, which imports again with the same fingerprint."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")
        parser.add_argument("--version", type=int, metavar="N", help="default: the last")
        parser.add_argument(
            "--to-edit", action="store_true", help="an .xlsx sheet for editing in Excel"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        dataset, out = find_dataset(options["dataset"]), options["out"]
        version, format = version_of(dataset, options["version"]), format_of(out)
        if options["to_edit"]:
            write_sheet(out, version)
        else:
            write_rows(out, task_rows(version))
        record_export(version=version, format="sheet" if options["to_edit"] else format, by=None)
        return {**version.as_json(), "out": str(out)}
