"""A judge's replies, its decisions, their blind checks and its proposals commit together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.bulk import short_write
from capbench_site.trail import chain
from evaluation.runs.models import Run
from review.curation.errands.findings import exclusion, key_correction
from review.curation.proposals.proposing import Suggestion, propose_many
from review.ledger.deciding.recording import Entry, record_decisions
from review.ledger.decisions.models import Decision, Ruling
from review.ledger.marks.recording import Marks, record_marks
from review.ledger.verdicts.keeping import lock_dataset
from review.reviewing.judge.briefs import Case
from review.reviewing.judge.cases import Judging
from review.reviewing.judge.drawing import draw_share
from review.reviewing.judge.models import Judge, Judgement

Replied = list[tuple[Case, Judgement]]


def record(
    *, judge: Judge, judging: Judging, cases: Sequence[tuple[Case, dict[str, Any]]], by: User | None
) -> list[Judgement]:
    trial = judging.trial
    by_run: dict[Run, Replied] = defaultdict(list)
    for case, fields in cases:
        result = case.result
        place = {"result": result, "run": result.run, "version": case.version}
        judgement = Judgement(judge=judge, trial=trial, counted=not trial, **place, **fields)
        by_run[result.run].append((case, judgement))
    for run, replied in by_run.items():
        with short_write():
            lock_dataset(run.dataset_id)
            _record(run, judge, replied, judging, by)
    return [judgement for replied in by_run.values() for _, judgement in replied]


def _record(run: Run, judge: Judge, replied: Replied, judging: Judging, by: User | None) -> None:
    trial, card = judging.trial, judging.card
    judgements = [judgement for _, judgement in replied]
    rulings = [] if trial else [one for one in judgements if one.decision]
    earlier = Judgement.objects.filter(result__in=[one.result_id for one in judgements])
    earlier.filter(judge=judge, trial=trial).update(current=False)
    if not trial:
        earlier.filter(decision="").update(counted=False)
        earlier.filter(result__in=[one.result_id for one in rulings]).update(counted=False)
    # A case that was drawn stays a check, of the ruling that takes the old one's place.
    turns = dict(earlier.filter(judge=judge, sampled=True).values_list("result_id", "turn"))
    draw_share(run, judge, [one for one in rulings if one.result_id not in turns])
    for one in (one for one in rulings if one.result_id in turns):
        one.sampled, one.turn = True, turns[one.result_id]
    Judgement.objects.bulk_create(judgements)
    if rulings:
        entries = [_entry(one) for one in rulings]
        kind = Decision.Kind.JUDGE
        record_decisions(run=run, entries=entries, kind=kind, by=None, judge=str(judge), actor=by)
        blank = dict.fromkeys(aspect.name for aspect in card.aspects)  # clears its earlier marks
        marks = [Marks(one.result_id, blank | one.marks, one.decision) for one in rulings]
        record_marks(run=run, card=card, entries=marks, by=None, judge=str(judge), actor=by)
        suggestions = [found for pair in replied for found in _suggestions(*pair)]
        propose_many(dataset=run.dataset, suggestions=suggestions, by=by)
    if others := len(judgements) - len(rulings):
        action = "judge.tried" if trial else "judge.failed"
        chain.record(by, action, run, judge=str(judge), count=others)


def _entry(one: Judgement) -> Entry:
    note = one.reason + (f"\nThe key should be: {one.better_key}" if one.better_key else "")
    return Entry(
        one.result_id,
        one.decision,
        note=note.strip(),
        confidence=one.confidence,
        version=one.version,
    )


def _suggestions(case: Case, one: Judgement) -> Iterator[Suggestion]:
    reason = one.reason or "The judge gave no reason."
    change = key_correction(case.task, one.better_key)
    if not change and one.decision == Ruling.BAD_TASK:
        change = exclusion(reason)
    if change:
        yield Suggestion(
            case.result.task_id,
            *change,
            source="judge",
            result_pk=one.result_id,
            reason=reason,
            model=str(one.judge),
        )
