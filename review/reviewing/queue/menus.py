"""The filters that are worth offering, with how many cases each would give."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Sum

from review.ledger.verdicts.models import Tally
from review.ledger.verdicts.selectors import Filters
from review.reviewing.queue.scope import Scope


@dataclass(frozen=True)
class Menu:
    name: str
    label: str
    value: str
    choices: list[tuple[str, str]]


def menus_for(scope: Scope) -> list[Menu]:
    everywhere = Tally.objects.filter(queue=scope.queue, run__scoring__isnull=False)
    runs = everywhere.values_list("run", "run__name").annotate(n=Sum("count")).order_by("-run")
    choices = {str(pk): f"{name} ({n:,})" for pk, name, n in runs}
    chosen = str(scope.run or "")
    if chosen and chosen not in choices:
        names = scope.runs().filter(pk=chosen).values_list("name", flat=True)
        choices.update((chosen, f"{name} (0)") for name in names)
    tallies = everywhere.filter(run=scope.run) if scope.run else everywhere
    flags: Counter[str] = Counter()
    sources: Counter[str] = Counter()
    categories: Counter[str] = Counter()
    for tally in tallies:
        flags.update(dict.fromkeys([] if tally.blind else tally.flag_names, tally.count))
        sources[tally.source_dataset or Filters.BLANK] += tally.count
        categories[tally.category or Filters.BLANK] += tally.count
    return [
        Menu("run", "Run", chosen, list(choices.items())),
        _menu("flag", scope.filters.flag, flags),
        _menu("source", scope.filters.source, sources),
        _menu("category", scope.filters.category, categories),
    ]


def _menu(name: str, value: str, counts: Counter[str]) -> Menu:
    texts = sorted({*counts, value} - {""})
    choices = [
        (t, f"{t.replace('_', ' ') if name == 'flag' else t} ({counts[t]:,})") for t in texts
    ]
    return Menu(name, "Reason to look" if name == "flag" else name.capitalize(), value, choices)
