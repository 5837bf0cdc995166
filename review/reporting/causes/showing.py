"""Causes and groups as bars, each a link to its cases."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.wording import percent
from evaluation.runs.models import Run
from review.charts import Bar, bars
from review.ledger.decisions.models import Reason
from review.reporting.causes.counting import REASONS
from review.reporting.causes.models import Grouping
from review.reporting.causes.selectors import Causes


def label_of(aspect: str, value: str) -> str:
    if aspect == REASONS:
        return str(dict(Reason.choices).get(value, value))
    return f"{aspect.replace('_', ' ').capitalize()}: {value}"


def _cases(run: Run, **query: Any) -> str:
    return f"{reverse('run-causes-cases', args=[run.pk])}?{urlencode(query)}"


def _cause_bar(run: Run, cause: Mapping[str, Any]) -> Bar:
    note, share = f"{cause['errors']:,} incorrect", cause["share_of_errors"]
    if share and cause["errors"]:
        ends = " to ".join(percent(share[end], 0) for end in ("low", "high"))
        note = f"{percent(share['estimate'], 0)} of all errors ({ends})"
    url = _cases(run, aspect=cause["aspect"], value=cause["value"])
    label = label_of(cause["aspect"], cause["value"])
    return Bar(label, cause["results"], f"{cause['results']:,}", note, url=url)


def _group_bar(run: Run, group: Mapping[str, Any]) -> Bar:
    failed, size = len(group["failed"]), len(group["failed"]) + len(group["passed"])
    url = _cases(run, group=group["failed"][0])
    return Bar(group["name"], failed, f"{failed:,}", f"of {size:,} like them", url=url, tone="bad")


def panels_of(run: Run, reader: User, most: int) -> dict[str, Any]:
    """What `review/causes/_panels.html` draws. It works out no grouping."""
    causes, grouping = Causes(run, reader).counted(), Grouping.objects.filter(run=run).first()
    groups = grouping.groups if grouping else []

    def chart(rows: Sequence[Bar], title: str) -> str:
        return bars(rows, title=title, top=None) if rows else ""

    return {
        "run": run,
        "said": chart([_cause_bar(run, one) for one in causes[:most]], "Reasons and marks"),
        "audited": any(one["share_of_errors"] for one in causes),
        "grouping": grouping,
        "groups": chart([_group_bar(run, one) for one in groups[:most]], "Failed questions"),
    }
