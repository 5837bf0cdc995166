from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from capbench_site.signing.keys import public_key
from evaluation.runs.selectors import find_run
from review.reporting.reports import signing


class Command(commands.Command):
    help = "Freeze a run's report, so that `report` gives the same bytes from now on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--note", default="", help="printed in the report")

    def run(self, **options: Any) -> dict[str, Any]:
        run = find_run(options["run"])
        signed = signing.sign_off(run=run, by=None, note=options["note"], progress=self.progress)
        if not (signed.summary["audited"] or {}).get("finished"):
            self.progress.warn("The run has no finished audit, and the signed report says so.")
        return {"run": run.name, **signing.as_json(signed), "public_key": public_key()}
