"""The runs that an address names: ?run=1&run=2, where the first is the baseline."""

from collections.abc import Sequence

from django.http import Http404, QueryDict

from evaluation.runs.models import Run
from review.ledger.slices.columns import offered_columns
from review.ledger.slices.selectors import Slices, slices_of


def chosen_runs(query: QueryDict) -> list[Run]:
    """`baseline` puts a run first, since a form's checkboxes have no order of their own."""
    named = [text for text in (query.get("baseline"), *query.getlist("run")) if text]
    if not all(text.isascii() and text.isdigit() and len(text) < 19 for text in named):
        raise Http404
    keys = list(dict.fromkeys(map(int, named)))
    runs = Run.ready.select_related("dataset", "scoring__version").in_bulk(keys)
    if len(runs) < len(keys):
        raise Http404
    return [runs[pk] for pk in keys]


def address_of(runs: list[Run]) -> str:
    return "&".join(f"run={run.pk}" for run in runs)


def sliced_run(runs: Sequence[Run], name: str) -> Run:
    """The baseline, or where only the first candidate has such a column, that."""
    having = (run for run in runs[:2] if run.scoring and name in offered_columns(run.scoring))
    return next(having, runs[0])


def column_of(runs: Sequence[Run], name: str | None) -> Slices | None:
    return slices_of(sliced_run(runs, name), name) if name and runs else None
