"""Reading verdicts and tallies. Pages and the API go through these, so blind cases stay blind."""

from dataclasses import dataclass, fields
from typing import Any, TypeVar

from django.db.models import Q, QuerySet, Sum

from capbench_site.accounts.models import User
from evaluation.runs.models import Run
from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Facets, Tally, Verdict

F = TypeVar("F", bound=Facets)


def unblinded(rows: QuerySet[F], user: User) -> QuerySet[F]:
    """Below curator, an undecided blind case is left out: even a filter would give it away."""
    return rows if user.is_curator else rows.filter(blind=False)


def verdicts_for(user: User) -> QuerySet[Verdict]:
    return unblinded(Verdict.objects.filter(run__scoring__isnull=False), user)


def count(tallies: QuerySet[Tally]) -> int:
    return int(tallies.aggregate(total=Sum("count", default=0))["total"])


def verdicts_of(run: Run, filters: "Filters", user: User) -> tuple[QuerySet[Verdict], int]:
    """A run's verdicts that match, by whichever index finds them soonest, and their number."""
    tallies = filters.narrow(unblinded(Tally.objects.filter(run=run), user))
    sizes = dict(tallies.values_list("key", "count"))
    total = sum(sizes.values())
    if total * 10 <= (run.result_count or 0) and len(sizes) <= 2000:
        return Verdict.objects.filter(tally_key__in=sizes), total
    return filters.narrow(unblinded(Verdict.objects.filter(run=run), user)), total


@dataclass(frozen=True)
class Filters:
    """Facets as they stand in a URL. They narrow verdicts and tallies alike."""

    verdict: str = ""
    verdict_source: str = ""
    passed: str = ""  # yes or no
    flag: str = ""  # a flag's name, or any, or none
    doubtful: str = ""
    critical: str = ""
    queue: str = ""
    profile: str = ""
    source: str = ""
    category: str = ""
    subcategory: str = ""

    BLANK = "(none)"  # stands for a source or category that is empty

    @classmethod
    def of(cls, query: Any) -> "Filters":
        return cls(**{field.name: query.get(field.name) or "" for field in fields(cls)})

    def __bool__(self) -> bool:
        return self != Filters()

    def narrow(self, rows: QuerySet[F]) -> QuerySet[F]:
        texts = {
            "value": self.verdict,
            "source": self.verdict_source,
            "queue": self.queue,
            "profile": self.profile,
            "source_dataset": self.source,
            "category": self.category,
            "subcategory": self.subcategory,
        }
        truths = {"passed": self.passed, "doubtful": self.doubtful, "critical": self.critical}
        return rows.filter(
            self._flag(),
            **{name: "" if text == self.BLANK else text for name, text in texts.items() if text},
            **{name: text == "yes" for name, text in truths.items() if text},
        )

    def _flag(self) -> Q:
        if self.flag in ("any", "none"):
            return Q(flags="") if self.flag == "none" else ~Q(flags="")
        return Q(flags__contains=f"|{self.flag}|") if self.flag else Q()


def tallies_of(run: Run) -> list[Tally]:
    return list(Tally.objects.filter(run=run))


def counts_of(run: Run) -> Counts:
    return Counts.of(tallies_of(run))
