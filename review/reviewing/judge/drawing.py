"""Drawing rulings at random for people to check blind."""

import hashlib
import hmac
from collections.abc import Sequence
from heapq import nsmallest

from django.conf import settings
from django.db import transaction
from django.db.models import Max, QuerySet

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from evaluation.runs.models import Run
from review.ledger.decisions.models import FINAL
from review.ledger.policies.judges import policy_of
from review.ledger.policies.models import Policy
from review.ledger.verdicts.blind import hold_blind
from review.ledger.verdicts.keeping import lock_dataset
from review.reviewing.judge.cases import undecided
from review.reviewing.judge.checks import LEAST_CHECKS, check_of, sample_of
from review.reviewing.judge.models import Judge, Judgement

MOST_AT_ONCE = 500


def draw_share(run: Run, judge: Judge, rulings: list[Judgement]) -> None:
    """Of new rulings, before anyone can have seen them, and whatever they say."""
    share = policy_of(run).check_share
    drawn = {one.result_id: one for one in rulings if _lot(one.key) < share}
    # Someone may have decided a result while its question was under way.
    still_open = set(undecided().filter(pk__in=drawn).values_list("pk", flat=True))
    _hold(run, judge, [one for pk, one in drawn.items() if pk in still_open])


def drawable(run: Run, judge: Judge) -> QuerySet[Judgement]:
    own = run.judgements.filter(judge=judge, current=True, trial=False, decision__in=FINAL)
    own = own.filter(result__in=undecided().filter(run=run).values("pk"))
    return own.exclude(key__in=sample_of(judge, run.dataset_id).values("key"))


@transaction.atomic
def draw_more(*, run: Run, judge: Judge, count: int, by: User | None) -> int:
    """The next lots, as a larger share would have drawn them. It returns how many there were."""
    if not 1 <= count <= MOST_AT_ONCE:
        raise UserError(f"Draw from 1 to {MOST_AT_ONCE} checks at a time.")
    lock_dataset(run.dataset_id)
    pks = dict(drawable(run, judge).values_list("key", "pk"))
    order = [pks[key] for key in nsmallest(count, pks, key=_lot)]
    found = Judgement.objects.select_related("result").in_bulk(order)
    drawn = [found[pk] for pk in order]
    last = run.judgements.aggregate(last=Max("turn", default=0))["last"]
    for turn, one in enumerate(drawn, max(last, 0) + 1):
        one.turn = turn
    _hold(run, judge, drawn)
    Judgement.objects.bulk_update(drawn, ["sampled", "turn"])
    if drawn:
        chain.record(by, "judge.checks_drawn", run, judge=str(judge), count=len(drawn))
    return len(drawn)


def top_up_checks(run: Run, by: User | None) -> None:
    """A run that waits for its judge to be verified gets enough checks for that to happen."""
    policy = policy_of(run)
    last = run.judgements.filter(trial=False).select_related("judge").order_by("pk").last()
    if last and policy.stand == Policy.Stand.VERIFIED and policy.check_share:
        check = check_of(last.judge, run.dataset_id)
        if (lacking := LEAST_CHECKS - check.agreement.compared - check.to_come) > 0:
            draw_more(run=run, judge=last.judge, count=lacking, by=by)


def _hold(run: Run, judge: Judge, drawn: Sequence[Judgement]) -> None:
    for one in drawn:
        one.sampled = True
    if drawn:
        results = [one.result for one in drawn]
        hold_blind(dataset_pk=run.dataset_id, results=results, holder=f"judge:{judge.pk}")


def _lot(key: str) -> float:
    """Nobody can foresee it, and a ruling that many runs reuse has still only one lot."""
    mixed = hmac.digest(settings.SECRET_KEY.encode(), key.encode(), hashlib.sha256)
    return int.from_bytes(mixed[:6]) / 2**48
