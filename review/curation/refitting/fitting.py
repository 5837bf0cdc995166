"""Refitting `p_correct` to what a dataset's own people decided."""

from dataclasses import replace

import numpy as np
from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from evaluation.scores.scorers import plain_errors, scorer_for
from evaluation.scoring import Scorer, calibration
from evaluation.weights.selectors import adopted_weights
from review.curation.refitting import holdout
from review.curation.refitting.anchors import anchors_of
from review.curation.refitting.labels import Label, free_text, labels_of, masses_of, undecided_of
from review.curation.refitting.models import Refit

FEWEST_QUESTIONS, FEWEST_OF_EACH = 30, 5
LEAST_GAIN = 0.005  # in agreement, for a refit to be put before a curator
_PLAIN = "source_preserved"


class TooFewDecisions(UserError):
    pass


def refit(*, dataset: Dataset, by: User | None, progress: Progress = SILENT) -> Refit:
    """Always from the shipped weights, so that no decision counts twice."""
    labels, undecided = labels_of(dataset), undecided_of(dataset)
    _check_enough(dataset, labels)
    scorer = scorer_of(dataset)
    table = _features(labels, scorer, progress)
    # Exact and empty answers are settled by rule, and would only flatter both columns.
    modelled = table[:, calibration.COLUMNS.index("settled")] < 0
    table, mass = table[modelled], np.array(masses_of(labels, undecided))[modelled]
    labels = [label for label, used in zip(labels, modelled, strict=True) if used]
    _check_enough(dataset, labels)
    truth = np.array([label.correct for label in labels])
    questions = holdout.numbered([label.question for label in labels])
    progress.stage("Fitting")
    in_use = adopted_weights(dataset.pk)
    with plain_errors():
        anchors = anchors_of(dataset, labels, scorer)
        old = calibration.predict(in_use, table)
        new = holdout.held_out_chances(table, truth, mass, questions, anchors)
        weights = anchors.fit(table, truth, mass)
    report = {
        "decisions": len(labels),
        "questions": int(questions.max()) + 1,
        "from_audits": sum(label.random for label in labels),
        "stand_for": round(float(mass.sum())),
        "undecided": undecided.total(),
        "old_is_shipped": in_use is None,
        **holdout.compared(old, new, truth, mass, questions),
    }
    return _stored(Refit(dataset=dataset, weights=weights, report=report, by=by))


def scorer_of(dataset: Dataset) -> Scorer:
    """As the dataset's newest run of free text is scored, so that its readings are at hand."""
    run = Run.ready.filter(pk__in=free_text(dataset).values("run")).latest("pk")
    assert run.scoring
    return scorer_for(
        replace(run.scoring.configuration, weights=None, llm_model="", profile=_PLAIN)
    )


@transaction.atomic
def _stored(made: Refit) -> Refit:
    report = made.report
    made.offered = (
        report["agreement_gain"]["estimate"] >= LEAST_GAIN and report["finding"] != "worse"
    )
    made.dataset.refits.update(offered=False)
    made.save()
    chain.record(
        made.by, "weights.refitted", made.dataset, refit=made.pk, weights=digest(made.weights)
    )
    return made


def _features(labels: list[Label], scorer: Scorer, progress: Progress) -> np.ndarray:
    progress.stage("Reading decided answers", len(labels))
    parts = []
    for some in batches(labels, 100):
        with plain_errors():
            parts.append(scorer.features(label.case for label in some))
        progress.advance(len(some))
    return np.concatenate(parts)


def _check_enough(dataset: Dataset, labels: list[Label]) -> None:
    questions = len({label.question for label in labels})
    correct = sum(label.correct for label in labels)
    if questions < FEWEST_QUESTIONS or min(correct, len(labels) - correct) < FEWEST_OF_EACH:
        raise TooFewDecisions(
            f"A refit needs people's decisions on free-text answers to {FEWEST_QUESTIONS} "
            f"questions, with {FEWEST_OF_EACH} correct and {FEWEST_OF_EACH} incorrect; exact "
            f"matches do not count. {dataset.name} has {questions} questions, with {correct} "
            f"correct and {len(labels) - correct} incorrect."
        )
