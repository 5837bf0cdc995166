from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from capbench_site.trail.models import TrailEntry

MOST_CHOICES = 500
DAYS = (date(1970, 1, 2), date(9999, 1, 1))  # a day beyond them may not convert to UTC


class TrailFilters(forms.Form):
    actor = forms.CharField(label="Who", required=False, strip=False, widget=forms.Select)
    action = forms.CharField(label="What", required=False, widget=forms.Select)
    subject = forms.CharField(label="About", required=False, widget=forms.Select)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, query: Any, entries: QuerySet[TrailEntry], subjects: dict[str, str]) -> None:
        super().__init__(query)
        offered = {
            "actor": {name: name for name in _distinct(entries, "actor")},
            "action": {name: in_words(name) for name in _distinct(entries, "action")},
            "subject": subjects,
        }
        for name, choices in offered.items():
            chosen = query.get(name, "")
            self.fields[name].widget.choices = (
                {"": "All"} | {chosen: chosen or "All"} | choices
            ).items()

    def narrow(self, entries: QuerySet[TrailEntry]) -> QuerySet[TrailEntry]:
        if not self.is_valid():
            return entries.none()
        data = self.cleaned_data
        wanted = {name: data[name] for name in ("actor", "action", "subject") if data[name]}
        if data["since"]:
            wanted["at__gte"] = _start_of(data["since"])
        if data["until"]:
            wanted["at__lt"] = _start_of(data["until"]) + timedelta(days=1)
        return entries.filter(**wanted)


def in_words(action: str) -> str:
    return action.replace(".", " ").replace("_", " ").capitalize()


def _start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(min(max(day, DAYS[0]), DAYS[1]), time()))


def _distinct(entries: QuerySet[TrailEntry], column: str) -> list[str]:
    """It hops along the column's index, where DISTINCT would read every entry."""
    values = entries.order_by(column).values_list(column, flat=True)
    found: list[str] = []
    while len(found) < MOST_CHOICES:
        after = values.filter(**{f"{column}__gt": found[-1] if found else ""}).first()
        if after is None:
            break
        found.append(after)
    return found
