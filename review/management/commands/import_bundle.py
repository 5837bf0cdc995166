from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.core.release import release
from capbench_site.running import commands
from evaluation.scores.rescoring import score_again
from review.custody.bundles.loading import load_bundle
from review.ledger.decisions.models import Decision
from review.reporting.runs.summary import summarise
from review.reporting.runs.wording import describe


class Command(commands.Command):
    help = "Load a bundle: a dataset, its scoring, reusable decisions and a baseline run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--dataset", metavar="NAME", help="default: its name on the server")
        parser.add_argument("--name", metavar="RUN", help="of the baseline; default: the same")
        parser.add_argument(
            "--rescore", action="store_true", help="then score the baseline with this release"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        loaded = load_bundle(
            path=options["file"],
            dataset_name=options["dataset"],
            run_name=options["name"],
            by=None,
            progress=self.progress,
        )
        header, run = loaded.header, loaded.baseline
        if not loaded.added:
            self.progress.warn("This bundle was loaded before; nothing is added.")
        if options["rescore"]:
            keys = list(run.results.values_list("pk", flat=True))
            score_again(run=run, result_pks=keys, by=None, progress=self.progress)
        elif header.release != release():
            self.progress.warn(
                f"The bundle is from CapBench {header.release}, and this is {release()}, which may "
                "score differently. Add --rescore to score the baseline as new runs will be."
            )
        return {
            **summarise(run),
            "tasks": header.tasks,
            "fingerprint": header.fingerprint,
            "source_version": header.version,
            "decisions": Decision.objects.filter(run__dataset=run.dataset_id).count(),
            "added": loaded.added,
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        return (
            "{dataset} has {tasks:,} tasks and {decisions:,} decisions, from version "
            "{source_version} on the server.\nFingerprint: {fingerprint}\n\n".format(**outcome)
            + describe(outcome)
        )
