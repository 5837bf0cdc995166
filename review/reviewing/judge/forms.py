from dataclasses import fields
from typing import Any

from django import forms

from capbench_site.core.errors import UserError
from capbench_site.core.names import LONGEST_NAME
from datasets.tasks.models import Dataset
from evaluation.llm.endpoints import endpoints_on_offer
from review.ledger.policies.models import Policy
from review.reviewing.judge.models import Judge, Prompt
from review.reviewing.judge.prompts import LONGEST_RUBRIC, find_prompt
from review.reviewing.judge.questions import Asking

MOST_CASES = 10_000  # a page works out the cost while you wait; commands have no such limit


class AskingForm(forms.Form):
    """Fields in `FURTHER` are folded away."""

    FURTHER = ("token_limit", "max_tokens", "price_in", "price_out", "retry_failures")

    model = forms.CharField(max_length=LONGEST_NAME)
    endpoint = forms.ChoiceField(required=False)
    limit = forms.IntegerField(label="Most results", initial=100, min_value=1, max_value=MOST_CASES)
    token_limit = forms.IntegerField(label="Most tokens", required=False, min_value=1)
    max_tokens = forms.IntegerField(
        label="Most tokens in one reply",
        required=False,
        min_value=1,
        help_text="Reasoning counts. Empty: 4,096.",
    )
    price_in = forms.FloatField(
        label="Price of a million prompt tokens", required=False, min_value=0
    )
    price_out = forms.FloatField(
        label="Price of a million reply tokens", required=False, min_value=0
    )
    retry_failures = forms.BooleanField(
        label="Ask again where a reply was unreadable", required=False
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.offer("endpoint", [(one.name, one.name) for one in endpoints_on_offer()])
        if last := Judge.objects.order_by("pk").last():
            self.initial = {"model": last.model, "endpoint": last.endpoint, **self.initial}

    def offer(self, name: str, choices: list[tuple[Any, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices
        if len(choices) == 1:
            field.widget, field.initial = forms.HiddenInput(), choices[0][0]

    def clean(self) -> None:
        if not self.errors:
            try:
                self.asking().check_endpoint()
            except UserError as error:
                raise forms.ValidationError(str(error)) from error

    def asking(self) -> Asking:
        given = {field.name: self.cleaned_data.get(field.name) for field in fields(Asking)}
        return Asking(**{name: value for name, value in given.items() if value is not None})


class PromptedForm(AskingForm):
    prompt = forms.TypedChoiceField(
        label="Prompt version", coerce=int, required=False, empty_value=None
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.offer("prompt", [(n, f"Prompt {n}") for n in range(find_prompt().number, 0, -1)])

    def chosen_prompt(self) -> Prompt:
        return find_prompt(self.cleaned_data["prompt"])


class JudgeForm(PromptedForm):
    field_order = ["model", "endpoint", "prompt"]

    everything = forms.BooleanField(
        label="Unflagged results too", required=False, help_text="Long answers need this."
    )


class TrialForm(PromptedForm):
    field_order = ["model", "endpoint", "prompt", "against", "dataset"]

    against = forms.ModelChoiceField(
        Judge.objects.select_related("prompt").order_by("-pk"),
        label="Beside",
        required=False,
        empty_label="No other judge",
    )
    dataset = forms.ModelChoiceField(
        Dataset.published.order_by("name"), required=False, empty_label="All datasets"
    )


class PolicyForm(forms.Form):
    stand = forms.ChoiceField(label="Rulings stand", choices=Policy.Stand.choices)
    least_confidence = forms.FloatField(
        label="Confident from",
        min_value=0,
        max_value=1,
        help_text="The judge’s own figure, 0 to 1.",
    )
    check_share = forms.FloatField(
        label="Share checked blind",
        min_value=0,
        max_value=1,
        help_text="Of new rulings, 0 to 1. Only these can verify a judge.",
    )


class RubricForm(forms.Form):
    rubric = forms.CharField(
        max_length=LONGEST_RUBRIC,
        widget=forms.Textarea({"rows": 9}),
        help_text="Saving makes a new prompt version, which starts unverified.",
    )
