from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.running import commands
from datasets.reading import add_read_arguments, read_options
from datasets.reading.preferences import read_preferences
from datasets.tasks.files import report_notes, report_skipped
from evaluation.runs.selectors import find_run
from review.reviewing.matchups.figures import preference_of
from review.reviewing.matchups.importing import import_preferences
from review.reviewing.matchups.wording import describe_preference


class Command(commands.Command):
    help = "Import preferences that were given elsewhere: task_id, and better: a run's name or tie."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--runs", nargs=2, required=True, metavar="RUN")
        parser.add_argument("--reviewer", required=True, metavar="NAME")
        add_read_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        runs, how = [find_run(name) for name in options["runs"]], read_options(options)
        reading = read_preferences(options["file"], how)
        report_notes([reading], self.progress)
        done = import_preferences(
            rows=reading,
            file=reading.name,
            runs=runs,
            reviewer=options["reviewer"],
            skip_bad_rows=how.skip_bad_rows,
            by=None,
            progress=self.progress,
        )
        report_skipped(skipped := (*reading.skipped, *done.skipped), self.progress)
        return {
            "runs": [run.name for run in runs],
            "reviewer": done.reviewer.username,
            "preferences": done.added,
            **{name: getattr(done, name) for name in ("unchanged", "equal", "outside")},
            "skipped": len(skipped),
            "preference": preference_of(*runs),
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        o = outcome
        said = (
            f"Preferences of {o['reviewer']}: {o['preferences']:,} new, {o['unchanged']:,} known."
        )
        return "\n".join([said, *describe_preference(o["preference"], *o["runs"])])
