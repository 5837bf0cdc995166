from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.urls import reverse
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.jobs.registry import job
from evaluation.llm.questions import Asking
from review.ledger.scorecards.cards import card_from
from review.ledger.scorecards.models import Scorecard
from review.reviewing.judge.cases import Judging, Plan
from review.reviewing.judge.judging import judge_of, judge_results
from review.reviewing.judge.pairs import judge_pairs
from review.reviewing.judge.prompts import find_prompt
from review.reviewing.matchups.models import Matchup


def start_judging(
    plans: Sequence[Plan],
    *,
    title: str,
    run_pk: int | None = None,
    dataset_pk: int | None = None,
    by: User | None,
) -> Job:
    work = [
        {
            "asking": asdict(plan.judging.asking),
            "prompt": plan.judging.prompt.number,
            "results": plan.result_pks,
            "scorecard": plan.judging.card.pk,
        }
        for plan in plans
    ]
    place = {"run_pk": run_pk, "dataset_pk": dataset_pk}
    since = timezone.now().isoformat()
    return running.start("judge", title=title, by=by, dockets=work, since=since, **place)


@job("judge")
def judge(
    *,
    dockets: list[dict[str, Any]],
    run_pk: int | None,
    dataset_pk: int | None = None,
    since: str,
    by: User | None,
    progress: Progress,
) -> dict[str, str]:
    """A trial, where there is no run. The results were fixed when the cost was shown."""

    lines, query = [], [f"dataset={dataset_pk}"] if dataset_pk else []
    for given in dockets:
        card = card_from(Scorecard.objects.filter(pk=given.get("scorecard") or 0).first())
        judging = Judging(
            Asking(**given["asking"]), find_prompt(given["prompt"]), run_pk is None, card
        )
        outcome = judge_results(judging, given["results"], since=since, by=by, progress=progress)
        outcome.report(progress, fruitless=not outcome.rulings)
        judged_by = judge_of(judging)
        lines.append(f"{judged_by}. {outcome}")
        query.append(f"judge={judged_by.pk}")
    trial_url = f"{reverse('judge-trials')}?{'&'.join(query)}"
    url = reverse("run-judge", args=[run_pk]) if run_pk else trial_url
    return {"url": url, "message": "\n".join(lines)}


def title_for(matchup: Matchup) -> str:
    return f"Judging {matchup.second.name} against {matchup.first.name}"


def start_pairs(*, matchup: Matchup, asking: Asking, pair_pks: list[int], by: User | None) -> Job:
    return running.start(
        "judge_matchup",
        title=title_for(matchup),
        by=by,
        matchup_pk=matchup.pk,
        run_pks=[matchup.first_id, matchup.second_id],
        asking=asdict(asking),
        pair_pks=pair_pks,
    )


@job("judge_matchup")
def judge_matchup(
    *,
    matchup_pk: int,
    run_pks: list[int],  # so that erasing either run ends this job
    asking: dict[str, Any],
    pair_pks: list[int],
    by: User | None,
    progress: Progress,
) -> dict[str, str]:
    matchup, asked = Matchup.objects.get(pk=matchup_pk), Asking(**asking)
    outcome = judge_pairs(
        matchup=matchup, asking=asked, pair_pks=pair_pks, by=by, progress=progress
    )
    outcome.report(progress, fruitless=not outcome.rulings)
    return {"url": reverse("matchup-judge", args=[matchup_pk]), "message": str(outcome)}
