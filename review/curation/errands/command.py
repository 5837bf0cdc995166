"""What the commands that send a model through a dataset share."""

from typing import Any

from capbench_site.running import commands
from datasets.tasks.models import Dataset
from evaluation.llm.arguments import asking_of, exit_status
from review.curation.errands.running import Errand, Outcome, plan_errand, run_errand


class ErrandCommand(commands.Command):
    def send(self, errand: Errand, dataset: Dataset, options: dict[str, Any]) -> dict[str, Any]:
        asking = asking_of(options)
        estimate, keys = plan_errand(errand, dataset, asking)
        self.progress.warn(str(estimate))
        self.outcome, self.dry_run = Outcome(), options["dry_run"]
        if not self.dry_run:
            self.outcome = run_errand(
                errand=errand,
                dataset=dataset,
                asking=asking,
                keys=keys,
                by=None,
                progress=self.progress,
            )
        self.status = exit_status(self.outcome, self.progress)
        return {"dataset": dataset.name, **vars(self.outcome), "estimate": estimate.as_json()}

    def describe(self, outcome: dict[str, Any]) -> str:
        return "Nothing was asked." if self.dry_run else str(self.outcome)
