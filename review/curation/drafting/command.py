"""What the drafting commands share: they say why drafts were dropped."""

from typing import Any

from django.db.models import Max

from datasets.tasks.models import Dataset
from review.curation.errands.command import ErrandCommand
from review.curation.errands.models import DatasetReply
from review.curation.errands.running import Errand

SHOWN = 10


class DraftingCommand(ErrandCommand):
    def send(self, errand: Errand, dataset: Dataset, options: dict[str, Any]) -> dict[str, Any]:
        replies = DatasetReply.objects.filter(dataset=dataset, errand=errand.name)
        last = replies.aggregate(last=Max("pk", default=0))["last"]
        outcome = super().send(errand, dataset, options)
        left_out = [
            {"from": reply.subject, **draft}
            for reply in replies.filter(pk__gt=last).order_by("pk").iterator()
            for draft in ([{"text": "", "why": reply.failure}] if reply.failure else reply.dropped)
        ]
        return {**outcome, "left_out": left_out}

    def describe(self, outcome: dict[str, Any]) -> str:
        left_out = outcome["left_out"]
        lines = [f"  {one['from']}: {one['why']}" for one in left_out[:SHOWN]]
        if len(left_out) > SHOWN:
            lines.append(
                f"  And {len(left_out) - SHOWN:,} more, on the Write with AI tab or in --json."
            )
        return "\n".join([super().describe(outcome), *lines])
