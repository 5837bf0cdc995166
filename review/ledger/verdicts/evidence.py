"""All that bears on the verdicts of some tasks, fetched in a bounded number of queries."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from datasets.tasks.models import Dataset
from datasets.tasks.selectors import Histories, excluded_among
from evaluation.runs.models import Result
from review.ledger.decisions.models import FINAL, Decision, Ruling
from review.ledger.policies.judges import JudgePolicies
from review.ledger.policies.reviews import ReviewPolicies
from review.ledger.verdicts.lapsing import has_lapsed
from review.ledger.verdicts.models import BlindCase, Verdict
from review.ledger.verdicts.rule import NO_OPINION, Opinion, opinion_of

Answer = tuple[int, str]  # a task's primary key and an answer key


class Evidence:
    def __init__(self, dataset: Dataset, task_pks: Collection[int]) -> None:
        self._dataset, self._task_pks = dataset, task_pks
        self.excluded = excluded_among(task_pks, dataset.version)
        self.policies = ReviewPolicies(dataset)
        self._decisions: dict[int, list[Decision]] = defaultdict(list)
        self._decided: dict[Answer, set[int]] = defaultdict(set)
        decisions = list(Decision.objects.filter(task__in=task_pks).defer("note").order_by("pk"))
        superseded = {decision.supersedes_id for decision in decisions}
        for decision in decisions:
            if decision.pk not in superseded and decision.decision != Ruling.UNDONE:
                self._decisions[decision.result_id].append(decision)
                if decision.answer_key:
                    self._decided[decision.task_id, decision.answer_key].add(decision.result_id)
        cases = list(BlindCase.objects.filter(task__in=task_pks).order_by("-pk"))
        self.blind_order = {case.result_id: case.pk for case in cases}
        self.blind_answers = {(case.task_id, case.answer_key) for case in cases if case.answer_key}

    def live(self, verdict: Verdict, result_pk: int | None = None) -> list[Decision]:
        """Decisions on a result that are neither superseded nor, for this verdict, lapsed."""
        decisions = self._decisions.get(result_pk or verdict.pk, ())
        return [decision for decision in decisions if not self._lapsed(decision, verdict)]

    def own_opinion(self, verdict: Verdict) -> Opinion:
        return self._opinion(verdict, verdict.pk)

    def other_opinions(self, verdict: Verdict) -> list[Opinion]:
        twins = self._decided.get((verdict.task_id, verdict.answer_key), ())
        return [self._opinion(verdict, pk) for pk in twins if pk != verdict.pk]

    def accepted_judge(self, verdict: Verdict) -> Decision | None:
        rulings = [d for d in self.live(verdict) if d.kind == Decision.Kind.JUDGE]
        if rulings and rulings[-1].decision in FINAL and self._judges.accepts(rulings[-1]):
            return rulings[-1]
        return None

    def _opinion(self, verdict: Verdict, result_pk: int) -> Opinion:
        decisions = self.live(verdict, result_pk)
        if not decisions:
            return NO_OPINION
        return opinion_of(decisions, self.policies.needed(decisions[0].run_id, verdict.task_id))

    def _lapsed(self, decision: Decision, verdict: Verdict) -> bool:
        if decision.version == verdict.version:
            return False
        then = self._histories.at(verdict.task_id, decision.version)
        now = self._histories.at(verdict.task_id, verdict.version)
        if then is None or now is None or then is now:
            return False
        return has_lapsed(
            decision.decision,
            then,
            now,
            response=self._responses.get(decision.result_id) or "",
            plainly_wrong=verdict.passed is False and not verdict.doubtful,
        )

    @cached_property
    def _judges(self) -> JudgePolicies:
        return JudgePolicies(self._dataset)

    @cached_property
    def _histories(self) -> Histories:
        return Histories(self._task_pks)

    @cached_property
    def _responses(self) -> dict[int, str | None]:
        decided = Decision.objects.filter(task__in=self._task_pks).values("result")
        return dict(Result.objects.filter(pk__in=decided).values_list("pk", "response"))
