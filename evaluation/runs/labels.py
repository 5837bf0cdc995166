"""What people say of a run: its system, its date, its tags, and whether it is archived."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from django import forms
from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from evaluation.runs.models import Run

MOST_TAGS, LONGEST_TAG = 20, 50


class TagsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        tags = map(str.strip, super().clean(self.prepare_value(value)).split(","))
        distinct = list(dict.fromkeys(filter(None, tags)))
        if len(distinct) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in distinct):
            raise forms.ValidationError(
                f"Give up to {MOST_TAGS} tags of up to {LONGEST_TAG} characters."
            )
        return distinct


class Labels(forms.Form):
    system = forms.CharField(
        required=False, max_length=200, help_text="Runs of one system make one line in the trend."
    )
    date = forms.DateField(
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        error_messages={"invalid": "Write it as year-month-day, as in 2026-03-01."},
        help_text="When the answers were given. Empty: the day of the import.",
    )
    tags = TagsField(required=False, help_text="With commas between them.")


class LaterLabels(Labels):
    archived = forms.BooleanField(
        required=False,
        help_text="It is left out of lists, trends and leaderboards. Nothing is deleted.",
    )


def add_label_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("labels")
    group.add_argument("--system", help="what gave the answers; a trend has a line for each")
    group.add_argument("--date", metavar="YYYY-MM-DD", help="default: the day of the import")
    group.add_argument("--tag", action="append", dest="tags", help="may be repeated")


def cleaned_labels(given: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are given, and not None."""
    data = {name: given[name] for name in LaterLabels.base_fields if given.get(name) is not None}
    form = LaterLabels(data)
    for name, errors in form.errors.items():
        raise UserError(f"The run's {name}: {errors[0]}")
    return {name: form.cleaned_data[name] for name in data}


@transaction.atomic
def label_runs(*, runs: list[Run], labels: Mapping[str, Any], by: User | None) -> None:
    for run in runs:
        if changed := {name: new for name, new in labels.items() if getattr(run, name) != new}:
            Run.objects.filter(pk=run.pk).update(**changed)
            run.refresh_from_db(fields=list(changed))
            chain.record(by, "run.labelled", run, fields=sorted(changed), archived=run.archived)


def labels_of(run: Run) -> dict[str, Any]:
    return {"system": run.system, "date": str(run.day), "tags": run.tags, "archived": run.archived}
