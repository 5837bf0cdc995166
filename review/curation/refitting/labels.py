"""People's decisions as training rows, each weighed by how it came to be decided."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, F, QuerySet
from django.db.models.functions import Floor

from capbench_site.core.bulk import pages_of
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import Histories
from evaluation.scores.scorers import case_of
from evaluation.scoring import Case
from review.ledger.decisions.models import FINAL
from review.ledger.verdicts.models import BY_PEOPLE, BlindCase, Source, Value, Verdict

BANDS = 5  # of p_correct, by which audits draw
HEAVIEST = 50.0  # results that one row may stand for, so that no few rows decide the fit

Stratum = tuple[int, int]  # a run, and a band


@dataclass(frozen=True)
class Label:
    case: Case
    correct: bool
    question: str  # held-out folds never split one
    stratum: Stratum
    random: bool  # drawn for an audit, and not picked by priority or by hand
    flagged: bool = False


def free_text(dataset: Dataset) -> QuerySet[Verdict]:
    scored = Verdict.objects.filter(run__dataset=dataset, run__scoring__isnull=False)
    return scored.filter(value__in=FINAL, passed__isnull=False).exclude(profile="multiple_choice")


def labels_of(dataset: Dataset) -> list[Label]:
    """Each against the references that the person saw: a later alias would give the label away."""
    decided = free_text(dataset).filter(source=Source.HUMAN)
    labels = []
    for verdicts in pages_of(decided.select_related("result", "task", "origin")):
        histories = Histories({verdict.task_id for verdict in verdicts})
        drawn = _drawn_for_audits([verdict.pk for verdict in verdicts])
        for v in verdicts:
            seen = histories.at(v.task_id, v.origin.version if v.origin else v.version)
            case = case_of(seen or v.task.source, v.result)
            stratum = (v.run_id, min(int((v.p_correct or 0) * BANDS), BANDS - 1))
            correct = v.value == Value.CORRECT
            random = v.pk in drawn and bool(v.origin and v.origin.blind)
            labels.append(Label(case, correct, v.task.question_key, stratum, random, bool(v.flags)))
    return labels


def _drawn_for_audits(result_pks: list[int]) -> set[int]:
    drawn = BlindCase.objects.filter(result__in=result_pks, holder__startswith="audit:")
    return set(drawn.values_list("result_id", flat=True))


def undecided_of(dataset: Dataset) -> Counter[Stratum]:
    waiting = free_text(dataset).exclude(source__in=BY_PEOPLE)
    bands = waiting.annotate(band=Floor(F("p_correct") * BANDS)).values_list("run_id", "band")
    counts: Counter[Stratum] = Counter()
    for run_pk, band, count in bands.annotate(Count("pk")):
        counts[run_pk, min(int(band), BANDS - 1)] += count
    return counts


def masses_of(labels: Sequence[Label], undecided: Counter[Stratum]) -> list[float]:
    """Only a random sample is extrapolated: its rows share out their stratum's undecided rest."""
    drawn = Counter(label.stratum for label in labels if label.random)
    return [
        min(1 + undecided[label.stratum] / drawn[label.stratum], HEAVIEST) if label.random else 1.0
        for label in labels
    ]
