"""The filters that are worth offering."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q

from capbench_site.core.wording import words
from evaluation.runs.models import Run
from review.ledger.verdicts.models import Tally
from review.ledger.verdicts.selectors import Filters
from review.reviewing.queue.scope import Scope

LABELS = {"flag": "Reason to look", "source": "Source", "category": "Category"}


@dataclass(frozen=True)
class Menu:
    name: str
    label: str
    value: str
    choices: list[tuple[str, str]]


def menus_for(scope: Scope) -> list[Menu]:
    """Only a run's choices have counts, since several runs may share cases."""
    waiting = Tally.objects.filter(queue=scope.queue, run__scoring__isnull=False)
    runs = Run.ready.filter(Q(pk__in=waiting.values("run")) | Q(pk=scope.run)).order_by("-pk")
    counts: dict[str, Counter[str]] = {name: Counter() for name in LABELS}
    for tally in waiting.filter(run=scope.run) if scope.run else waiting:
        counts["flag"].update(dict.fromkeys([] if tally.blind else tally.flag_names, tally.count))
        counts["source"][tally.source_dataset or Filters.BLANK] += tally.count
        counts["category"][tally.category or Filters.BLANK] += tally.count
    menus = [Menu("run", "Run", str(scope.run or ""), [(str(run.pk), run.name) for run in runs])]
    for name, found in counts.items():
        value, spelled = getattr(scope.filters, name), words if name == "flag" else str
        texts = sorted({*found, value} - {""})
        choices = [(t, spelled(t) + (f" ({found[t]:,})" if scope.run else "")) for t in texts]
        menus.append(Menu(name, LABELS[name], value, choices))
    return menus
