"""Finding a run's results by the beginnings of words in their id, chat, reference or answer."""

import random
from collections.abc import Sequence

from django.db.models import QuerySet

from datasets.search.fulltext import rows_holding
from datasets.search.words import words_of
from evaluation.runs.models import Run
from review.ledger.search.models import SearchWords, run_mark
from review.ledger.verdicts.models import Verdict

FEW = 2000
MOST_TERMS = 12
SAMPLE, COMMON = 100, 5  # results looked at, and how many of them hold a common term


def search(verdicts: QuerySet[Verdict], run: Run, text: str) -> QuerySet[Verdict]:
    terms = words_of(text)[:MOST_TERMS]
    if not terms:
        return verdicts.none() if text else verdicts
    for asked in _worth_asking(run, terms):
        found = rows_holding(SearchWords, [run_mark(run.pk)], asked, FEW + 1)
        if len(found) <= FEW:
            if asked != terms:
                texts = SearchWords.objects.filter(pk__in=found).values_list("pk", "words")
                found = [pk for pk, words in texts if _holds(words, terms)]
            # Asked with no order, or the database would rather walk the whole run in order.
            wanted = verdicts.filter(pk__in=found).values_list("pk", flat=True)
            return Verdict.objects.filter(pk__in=list(wanted))
    # So many match that walking the run in its order soon fills a page.
    for term in terms:
        verdicts = verdicts.filter(result__search__words__contains=f" {term}")
    return verdicts


def _holds(words: str, terms: Sequence[str]) -> bool:
    return all(f" {term}" in words for term in terms)


def _worth_asking(run: Run, terms: list[str]) -> list[list[str]]:
    """The index reads every result that holds a term, so common terms go to it only at need."""
    count = run.result_count or 0
    if count <= FEW:
        return [terms]
    # Not at even steps, which a file's own pattern could match.
    spread = random.Random(0).sample(range(count), min(count, SAMPLE))
    results = run.results.filter(position__in=spread, search__isnull=False)
    sample = list(results.values_list("search__words", flat=True))

    def are_common(*some: str) -> bool:
        return sum(_holds(words, some) for words in sample) >= COMMON

    if are_common(*terms):
        return []
    rare = [term for term in terms if not are_common(term)]
    return [rare, terms] if 0 < len(rare) < len(terms) else [terms]
