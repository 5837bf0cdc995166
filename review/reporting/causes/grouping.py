"""Grouping a run's failed questions, with the encoder that scored it."""

import random
from contextlib import closing
from typing import Any

import numpy as np

from capbench_site.config.home import cache_dir
from capbench_site.core.bulk import batches
from capbench_site.core.canonical import digest
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from capbench_site.jobs.models import Job
from datasets.browsing.waiting import job_about
from datasets.tasks.conversations import text_of
from evaluation.runs.models import Run
from evaluation.scoring import ScoringError, encoders
from evaluation.scoring.encoders.base import unit
from evaluation.scoring.encoders.cache import EmbeddingCache
from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Tally, Value, Verdict
from review.reporting.causes import clustering
from review.reporting.causes.models import Grouping
from review.reporting.causes.naming import LONGEST, Namer, terms_of

METHOD = 1  # raise it when the grouping changes, so that stored ones are worked out again
MOST = 4000  # results read of a larger run, at random
AT_ONCE = 200  # results, up to which a request does not wait for the worker
FOLLOW_UP = 6  # words, below which a chat's question is read with the one before it


def basis_of(run: Run) -> str:
    counts = Counts.of(Tally.objects.filter(run=run, blind=False))
    return digest([METHOD, run.scoring_id, counts.correct, counts.incorrect])


def grouping_of(run: Run, progress: Progress = SILENT) -> Grouping:
    """The stored one, worked out again if the run's verdicts have moved."""
    with held(f"grouping:{run.pk}"):
        basis = basis_of(run)
        if stored := Grouping.objects.filter(run=run, basis=basis).first():
            return stored
        fields = {"basis": basis, **_grouped(run, progress)}
        return Grouping.objects.update_or_create(run=run, defaults=fields)[0]


def grouping_soon(run: Run) -> Grouping | Job:
    """For a request: that of a small run, or a fresh one, or else the job that is making it."""
    if (run.result_count or 0) <= AT_ONCE:
        return grouping_of(run)
    fresh = Grouping.objects.filter(run=run, basis=basis_of(run)).first()
    return fresh or job_about("group_failures", run_pk=run.pk)


def _grouped(run: Run, progress: Progress) -> dict[str, Any]:
    """Blind cases are left out: a group's name could give their verdicts away."""
    count = run.result_count or 0
    graded = Verdict.objects.filter(
        run=run, blind=False, value__in=(Value.CORRECT, Value.INCORRECT)
    )
    if count > MOST:
        graded = graded.filter(position__in=random.Random(0).sample(range(count), MOST))
    fields = ("pk", "value", "task__input_text", "task__messages")
    rows = list(graded.order_by("position").values_list(*fields))
    failed = np.array([row[1] == Value.INCORRECT for row in rows], dtype=bool)
    questions = [_question(*row[2:]) for row in rows] if failed.sum() >= clustering.SMALLEST else []
    terms = list(map(terms_of, questions))
    namer, vectors = Namer(terms), _meanings(run, questions, progress)
    least = clustering.BY_WORDS if vectors is None else clustering.BY_MEANING
    progress.stage("Grouping")
    found = clustering.clusters_of(
        clustering.word_vectors(terms, namer) if vectors is None else vectors, failed, least
    )
    found.sort(key=lambda one: -one.excess(float(failed.mean())))
    groups = [
        {
            "name": namer.name(terms[at] for at in one.failed) or questions[one.failed[0]][:60],
            **{name: [rows[at][0] for at in some] for name, some in one._asdict().items()},
        }
        for one in found
    ]
    sizes = {"failed": int(failed.sum()), "passed": int((~failed).sum()), "sampled": count > MOST}
    return {"groups": groups, "by_meaning": vectors is not None, **sizes}


def _question(question: str, messages: list[Any]) -> str:
    asked = [text_of(turn) for turn in messages[:-1] if turn.get("role") == "user"]
    before = asked[-1:] if len(question.split()) < FOLLOW_UP else []
    return " ".join([question, *before])[:LONGEST]


def _meanings(run: Run, questions: list[str], progress: Progress) -> np.ndarray | None:
    """None for a run that was scored with no encoder, or where it cannot be had now."""
    assert run.scoring
    back_end, model = (run.scoring.config.get(name, "") for name in ("similarity", "model"))
    if back_end == "lexical" or not questions:
        return None
    with closing(EmbeddingCache(cache_dir(), encoders.cache_key(back_end, model))) as cache:
        vectors = cache.get(questions)
        missing = [text for text in dict.fromkeys(questions) if text not in vectors]
        progress.stage("Reading the questions", len(missing))
        try:
            for some in batches(missing, 200):
                fresh = dict(zip(some, unit(encoders.load(back_end, model)(some)), strict=True))
                cache.put(fresh)
                vectors |= fresh
                progress.advance(len(some))
        except ScoringError as error:
            progress.warn(f"The questions are grouped by their words. {error}")
            return None
    return np.array([vectors[text] for text in questions])
