from itertools import chain
from typing import Any

from django.db.models import Max
from django.dispatch import receiver

from capbench_site.core.bulk import (
    batches,
    insert_rows,
    short_write,
    values_in_order,
    write_batches,
)
from capbench_site.core.progress import Progress
from datasets.search.words import words_of
from datasets.tasks.conversations import text_of
from evaluation.runs.models import Result
from evaluation.scores.models import Scoring
from evaluation.scores.signals import run_scored
from review.ledger.search.models import SearchWords, run_mark

TEXTS = (
    "task__messages",
    "steps",
    "task__task_id",
    "task__input_text",
    "task__expected_output",
    "response",
)


@receiver(run_scored)
def index_the_results(*, scoring: Scoring, progress: Progress, **_: Any) -> None:
    run = scoring.run
    if scoring.bases:  # no new results, but a failed call may have been answered
        _index_again(scoring)
        return
    done = SearchWords.objects.filter(result__run=run)
    after = done.aggregate(last=Max("result__position", default=-1))["last"]
    progress.stage(f"Indexing {run.name}", run.result_count or 0, after + 1)
    results = run.results.filter(position__gt=after)
    found = chain.from_iterable(values_in_order(results, "position", "pk", *TEXTS))
    for rows in write_batches((pk, _words(run.pk, texts)) for _, pk, *texts in found):
        with short_write():
            insert_rows(SearchWords, ("result", "words"), rows)
        progress.advance(len(rows))


def _index_again(scoring: Scoring) -> None:
    for keys in batches(list(scoring.scores.values_list("result_id", flat=True))):
        results = Result.objects.filter(pk__in=keys).values_list("pk", "search__words", *TEXTS)
        fresh = ((pk, old, _words(scoring.run_id, texts)) for pk, old, *texts in results)
        if rows := [(pk, new) for pk, old, new in fresh if new != old]:
            with short_write():
                SearchWords.objects.filter(pk__in=[pk for pk, _ in rows]).delete()
                insert_rows(SearchWords, ("result", "words"), rows)


def _words(run_pk: int, fields: list[Any]) -> str:
    messages, steps, *texts = fields
    texts += map(text_of, [*steps, *reversed(messages[:-1])])
    return " ".join([run_mark(run_pk), *words_of(" ".join(filter(None, texts)))])
