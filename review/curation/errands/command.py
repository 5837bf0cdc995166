"""What the commands that send a model through a dataset share."""

from typing import Any

from capbench_site.running import commands
from datasets.tasks.models import Dataset
from evaluation.llm.arguments import asking_of, exit_status
from review.curation.errands.running import Errand, plan_errand, run_errand

SHOWN = 10


class ErrandCommand(commands.Command):
    def send(self, errand: Errand, dataset: Dataset, options: dict[str, Any]) -> dict[str, Any]:
        asking, self.dry_run = asking_of(options), options["dry_run"]
        estimate, keys = plan_errand(errand, dataset, asking)
        self.progress.warn(str(estimate))
        work: dict[str, Any] = {"errand": errand, "dataset": dataset, "asking": asking, "by": None}
        self.outcome = run_errand(**work, keys=[] if self.dry_run else keys, progress=self.progress)
        self.status = exit_status(self.outcome, self.progress)
        return {"dataset": dataset.name, **vars(self.outcome), "estimate": estimate.as_json()}

    def describe(self, outcome: dict[str, Any]) -> str:
        lines = [f"  {one['from']}: {one['why']}" for one in outcome["left_out"][:SHOWN]]
        if (more := len(outcome["left_out"]) - SHOWN) > 0:
            lines.append(f"  And {more:,} more, on the Write with AI tab or in --json.")
        return "Nothing was asked." if self.dry_run else "\n".join([str(self.outcome), *lines])
