"""All that bears on the verdicts of some tasks, fetched in a bounded number of queries."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from operator import attrgetter
from typing import Generic, TypeVar

from django.db.models import QuerySet

from capbench_site.core.prepared import prepared
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import Histories, excluded_among
from evaluation.runs.models import Result
from review.ledger.decisions.models import FINAL, Decision, Ruling
from review.ledger.policies.judges import JudgePolicies
from review.ledger.policies.reviews import ReviewPolicies
from review.ledger.verdicts.keys import case_keys
from review.ledger.verdicts.lapsing import has_lapsed, key_was_dropped
from review.ledger.verdicts.models import BlindCase, Queue, Source, Value, Verdict
from review.ledger.verdicts.rule import NO_OPINION, Opinion, Standing, opinion_of, verdict_of

R = TypeVar("R", Decision, BlindCase)

IN_ORDER = attrgetter("at", "pk")


@prepared
def _decisions_on(task_pks: Collection[int]) -> QuerySet[Decision]:
    return Decision.objects.filter(task__in=task_pks).order_by("pk")


@prepared
def _blind_cases_on(task_pks: Collection[int]) -> QuerySet[BlindCase]:
    return BlindCase.objects.filter(task__in=task_pks).order_by("pk")


class _ByCase(Generic[R]):
    """Rows that name a result, found from any result that is the same case."""

    def __init__(self, rows: Iterable[R]) -> None:
        self.on_result: dict[int, list[R]] = defaultdict(list)
        self._on_answer: dict[tuple[int, str], list[R]] = defaultdict(list)
        for row in rows:
            self.add(row)

    def add(self, row: R) -> None:
        self.on_result[row.result_id].append(row)
        self._on_answer[row.task_id, row.answer_key].append(row)

    def about(self, verdict: Verdict) -> list[R]:
        if not self.on_result:
            return []
        found = list(self.on_result.get(verdict.pk, ()))
        for key in case_keys(verdict.answer_key, verdict.passages_key):
            twins = self._on_answer.get((verdict.task_id, key), ())
            found += (row for row in twins if row.result_id != verdict.pk)
        return found


class Evidence:
    def __init__(self, dataset: Dataset, task_pks: Collection[int]) -> None:
        self._dataset, self._task_pks = dataset, task_pks
        decisions = _decisions_on(task_pks)
        self._decisions = _ByCase(decisions)
        self._superseded = {decision.supersedes_id for decision in decisions}

    def add(self, decision: Decision) -> None:
        """One that was stored after the rest were read."""
        self._decisions.add(decision)
        self._superseded.add(decision.supersedes_id)
        self.__dict__.pop("_responses", None)

    def on(self, result_pk: int) -> list[Decision]:
        """Every row on this very result, as they were stored."""
        return self._decisions.on_result.get(result_pk, [])

    def history(self, verdict: Verdict) -> list[Decision]:
        """Every decision of people on this case, in any run, oldest first."""
        return sorted((d for d in self._decisions.about(verdict) if d.by_id), key=IN_ORDER)

    def counting(self, verdict: Verdict) -> list[Decision]:
        """Each person's last review and last resolution of this case, unless it has lapsed."""
        return self._last_words(verdict)[0]

    def live(self, verdict: Verdict) -> list[Decision]:
        """Decisions on this very result that are neither superseded nor lapsed."""
        decisions = filter(self._is_last, self.on(verdict.pk))
        return [decision for decision in decisions if not self._lapsed(decision, verdict)]

    def first_reviews(self, verdict: Verdict) -> list[Decision]:
        """What each person said first, even if since changed, unless they saw what others said."""
        first: dict[int | None, Decision] = {}
        for decision in self.history(verdict):
            if decision.decision != Ruling.UNDONE and not self._lapsed(decision, verdict):
                first.setdefault(decision.by_id, decision)
        return [d for d in first.values() if d.kind == Decision.Kind.REVIEW and not d.aided]

    def opinion(self, verdict: Verdict) -> Opinion:
        live, lapsed = self._last_words(verdict)
        if not (live or lapsed):
            return NO_OPINION
        return opinion_of(live, lapsed, self.policies.needed(verdict.run_id, verdict.task_id))

    def standing(self, verdict: Verdict, opinion: Opinion | None = None) -> Standing:
        """What stands for a result whose score fields are set."""
        if verdict.task_id in self.excluded:
            return Standing(Value.EXCLUDED, Source.METRIC, Queue.NONE)
        opinion = opinion or self.opinion(verdict)
        return verdict_of(
            verdict,
            opinion,
            self.accepted_judge(verdict),
            sampled=self.blind_order(verdict) is not None,
            twin_waits=self.waits_blind(verdict, opinion),
        )

    def accepted_judge(self, verdict: Verdict) -> Decision | None:
        if not any(decision.judge for decision in self.on(verdict.pk)):
            return None
        rulings = [decision for decision in self.live(verdict) if decision.judge]
        if rulings and rulings[-1].decision in FINAL and self._judges.accepts(rulings[-1]):
            return rulings[-1]
        return None

    def blind_order(self, verdict: Verdict) -> int | None:
        cases = self._blind.on_result.get(verdict.pk)
        return cases[0].pk if cases else None

    def waits_blind(self, verdict: Verdict, opinion: Opinion) -> bool:
        """Whether this answer, which is not settled here, waits as a blind case in some run."""
        cases = self._blind.about(verdict)
        if not cases or opinion.disputed:
            return bool(cases)
        # A decision that does not count here may have settled it there, on another version.
        if any(self._is_last(d) and self._lapsed(d, verdict) for d in self.history(verdict)):
            return False
        return not opinion.reviews or any(
            opinion.reviews < self.policies.needed(self._runs[case.result_id], verdict.task_id)
            for case in cases
        )

    def _is_last(self, decision: Decision) -> bool:
        return decision.pk not in self._superseded and decision.decision != Ruling.UNDONE

    def _last_words(self, verdict: Verdict) -> tuple[list[Decision], list[Decision]]:
        """Those that count, and those that have lapsed."""
        last: dict[tuple[int | None, str], tuple[Decision, bool]] = {}
        for decision in filter(self._is_last, self.history(verdict)):
            lapsed = self._lapsed(decision, verdict)
            # It never counted for a run that has stayed on an older version.
            if lapsed and decision.version > verdict.version and decision.result_id != verdict.pk:
                continue
            last.pop((decision.by_id, decision.kind), None)
            last[decision.by_id, decision.kind] = decision, lapsed
        words = last.values()
        return [d for d, lapsed in words if not lapsed], [d for d, lapsed in words if lapsed]

    def _lapsed(self, decision: Decision, verdict: Verdict) -> bool:
        if decision.version == verdict.version:
            return False
        then = self._histories.at(verdict.task_id, decision.version)
        now = self._histories.at(verdict.task_id, verdict.version)
        if then is None or now is None or then is now:
            return False
        if then.is_open:  # the first key came of such decisions, so to correct it is to doubt them
            since = range(decision.version, verdict.version)
            states = (self._histories.at(verdict.task_id, version) for version in since)
            first = next((state for state in states if state and not state.is_open), now)
            if key_was_dropped(first, now):
                return True
        return has_lapsed(
            decision.decision,
            then,
            now,
            response=self._responses.get(decision.result_id) or "",
            plainly_wrong=verdict.passed is False and not verdict.doubtful,
        )

    @cached_property
    def excluded(self) -> set[int]:
        return excluded_among(self._task_pks, self._dataset.version)

    @cached_property
    def policies(self) -> ReviewPolicies:
        return ReviewPolicies(self._dataset)

    @cached_property
    def _judges(self) -> JudgePolicies:
        return JudgePolicies(self._dataset)

    @cached_property
    def _blind(self) -> _ByCase[BlindCase]:
        return _ByCase(_blind_cases_on(self._task_pks))

    @cached_property
    def _runs(self) -> dict[int, int]:
        return dict(Result.objects.filter(pk__in=self._blind.on_result).values_list("pk", "run"))

    @cached_property
    def _histories(self) -> Histories:
        return Histories(self._task_pks)

    @cached_property
    def _responses(self) -> dict[int, str | None]:
        decided = Decision.objects.filter(task__in=self._task_pks).values("result")
        return dict(Result.objects.filter(pk__in=decided).values_list("pk", "response"))
