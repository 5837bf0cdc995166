from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from evaluation.runs.models import Run
from evaluation.runs.selectors import find_run
from review.reporting.reports import signing
from review.reporting.reports.contents import SUMS, read_sums
from review.reporting.reports.folders import write_report
from review.reporting.runs.summary import summarise
from review.reporting.sign_offs.models import SignOff
from review.reporting.sign_offs.selectors import is_current, last_sign_off


class Command(commands.Command):
    help = "Write a run's report into a folder: the signed one, where it has been signed off."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR")
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--current", action="store_true", help="as it stands now, unsigned")
        which.add_argument("--sign-off", type=int, metavar="ID", help="an earlier sign-off's")

    def run(self, **options: Any) -> dict[str, Any]:
        run, out = find_run(options["run"]), options["out"]
        signed = None if options["current"] else _sign_off(run, options["sign_off"])
        if signed and not is_current(signed, summarise(run)):
            self.progress.warn("The figures have moved since this sign-off. --current has today's.")
        checksums = write_report(run=run, out=out, signed=signed, by=None, progress=self.progress)
        return {
            "run": run.name,
            "out": str(out),
            "files": sorted([*read_sums((out / SUMS).read_text(encoding="utf-8")), SUMS]),
            "checksums": checksums,
            "sign_off": signed and signing.as_json(signed),
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        signed = outcome["sign_off"]
        state = f"signed off on {signed['at'][:10]}" if signed else "not signed off"
        return (
            f"Wrote the report on {outcome['run']} ({state}) to {outcome['out']}.\n"
            f"Open {Path(outcome['out']) / 'summary.html'} first."
        )


def _sign_off(run: Run, wanted: int | None) -> SignOff | None:
    if wanted is None:
        return last_sign_off(run)
    known = run.sign_offs.order_by("pk").in_bulk()
    if wanted not in known:
        listed = ", ".join(map(str, known)) or "none"
        raise UserError(f"{run.name} has no sign-off {wanted}. It has: {listed}.")
    return known[wanted]
