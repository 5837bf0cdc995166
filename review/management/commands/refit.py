from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from review.curation.refitting.adopting import adopt

FIGURES = ("agreement", "calibration_error", "brier", "doubtful")
FINDINGS = {
    "better": "The new weights predict people better, by the Brier score and beyond chance.",
    "worse": "The new weights predict people worse, by the Brier score and beyond chance.",
    "unclear": "The difference is within chance.",
}


class Command(commands.Command):
    help = "Refit p_correct to a dataset's own decisions, and show old beside new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        group = parser.add_mutually_exclusive_group()
        group.add_argument("--adopt", action="store_true", help="score its runs with the new fit")
        group.add_argument("--shipped", action="store_true", help="go back to the shipped weights")

    def run(self, **options: Any) -> dict[str, Any]:
        from review.curation.refitting.fitting import refit

        dataset = find_dataset(options["dataset"])
        if options["shipped"]:
            adopt(dataset=dataset, refit=None, by=None)
            return {"weights": "shipped"}
        made = refit(dataset=dataset, by=None, progress=self.progress)
        if options["adopt"]:
            adopt(dataset=dataset, refit=made, by=None)
        return {"refit": made.pk, "adopted": options["adopt"], **made.report}

    def describe(self, outcome: dict[str, Any]) -> str:
        if "refit" not in outcome:
            return "The shipped weights are in use."
        old, new = outcome["old"], outcome["new"]
        return "\n".join(
            [
                f"{outcome['decisions']:,} decisions on {outcome['questions']:,} questions",
                f"{'held out':<20}{'old':>8}{'new':>8}",
                *(f"{n.replace('_', ' '):<20}{old[n]:>8.3f}{new[n]:>8.3f}" for n in FIGURES),
                FINDINGS[outcome["finding"]],
                "Adopted." if outcome["adopted"] else "Nothing has changed; --adopt uses them.",
            ]
        )
