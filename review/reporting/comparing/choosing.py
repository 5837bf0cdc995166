"""The runs that an address names: ?run=1&run=2, where the first is the baseline."""

from django.http import Http404, QueryDict

from evaluation.runs.models import Run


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
