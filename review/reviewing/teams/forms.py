from typing import Any

from django import forms

from datasets.access.granting import reviewers_of
from evaluation.runs.models import Run
from review.ledger.policies.models import ReviewPolicy
from review.ledger.policies.reviews import policy_of
from review.reviewing.queue.menus import menus_for
from review.reviewing.queue.scope import Scope


class PolicyForm(forms.Form):
    reviews = forms.IntegerField(
        label="Reviews of a case", min_value=1, max_value=ReviewPolicy.MOST_REVIEWS
    )
    percent = forms.FloatField(
        label="For this share of cases (%)",
        min_value=0.1,
        max_value=100,
        help_text="Drawn at random; the rest need one. A decided case that then lacks reviews "
        "returns to the queue.",
    )

    def __init__(self, run: Run, data: Any = None) -> None:
        policy = policy_of(run)
        initial = {"reviews": policy.reviews, "percent": f"{policy.share * 100:g}"}
        super().__init__(data, initial=initial)


class AssignForm(forms.Form):
    people: forms.Field = forms.ModelMultipleChoiceField(
        None,
        label="Split evenly among",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one person."},
    )

    def __init__(self, run: Run, data: Any = None) -> None:
        super().__init__(data)
        self.fields["people"].queryset = reviewers_of(run.dataset_id)  # type: ignore[attr-defined]
        for menu in menus_for(Scope(run=run.pk)):
            # What was offered may have been decided since, and must still be accepted.
            if menu.name != "run" and (data is not None or len(menu.choices) > 1):
                self.fields[menu.name] = forms.CharField(
                    label=menu.label,
                    required=False,
                    max_length=60 if menu.name == "flag" else None,
                    widget=forms.Select(choices=[("", "All"), *menu.choices]),
                )
