from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from evaluation.runs.selectors import find_run
from review.reviewing.audits.selectors import newest_audit
from review.reviewing.audits.sheet import blind_sheet


class Command(commands.Command):
    help = "Write the undecided cases of a run's newest audit as a blind Excel sheet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE.xlsx")

    def run(self, **options: Any) -> dict[str, Any]:
        out, audit = options["out"], newest_audit(find_run(options["run"]))
        if out.suffix.lower() != ".xlsx":
            raise UserError(f"The sheet is an Excel file, so end the name {out} with .xlsx.")
        if out.exists():
            raise UserError(f"{out} exists, and may hold someone's decisions. Choose another name.")
        content, cases = blind_sheet(audit=audit, by=None)
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(content)
        return {"audit": audit.pk, "cases": cases, "out": str(out)}
