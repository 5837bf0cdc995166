from typing import Any

from django import forms
from django.db.models.functions import Lower

from capbench_site.core.names import LONGEST_NAME
from datasets.tasks.models import Dataset

LIFETIMES = {
    "": "It does not expire",
    "7": "In a week",
    "30": "In 30 days",
    "90": "In 90 days",
    "365": "In a year",
}


class TokenForm(forms.Form):
    name = forms.CharField(
        label="What it is for",
        max_length=LONGEST_NAME,
        widget=forms.TextInput({"placeholder": "Nightly CI"}),
        error_messages={"required": "The token needs a name."},
    )
    days = forms.TypedChoiceField(
        label="Expires", choices=LIFETIMES, coerce=int, empty_value=None, required=False
    )
    read_only = forms.BooleanField(label="It can only read", required=False)
    datasets: forms.ModelMultipleChoiceField = forms.ModelMultipleChoiceField(
        None,
        label="Only for these datasets",
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
        help_text="With none ticked, it reaches all that you do.",
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["datasets"].queryset = Dataset.published.order_by(Lower("name"))  # type: ignore[attr-defined]
