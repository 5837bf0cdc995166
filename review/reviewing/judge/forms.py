from typing import Any

from django import forms

from datasets.tasks.models import Dataset
from evaluation.llm.endpoints import endpoints_on_offer
from evaluation.llm.forms import AskingForm
from evaluation.llm.prompts import LONGEST_RUBRIC
from review.ledger.policies.models import Policy
from review.reviewing.judge.models import Judge, Prompt
from review.reviewing.judge.prompts import find_prompt


class PromptedForm(AskingForm):
    prompt = forms.TypedChoiceField(
        label="Prompt version", coerce=int, required=False, empty_value=None
    )

    def __init__(self, *args: Any, last: Judge | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.offer("prompt", [(n, f"Prompt {n}") for n in range(find_prompt().number, 0, -1)])
        if last := last or Judge.objects.order_by("pk").last():
            self.go_on_with(last.model, last.endpoint)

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

    def clean_against(self) -> Judge | None:
        old: Judge | None = self.cleaned_data["against"]
        if old and old.endpoint and old.endpoint not in {e.name for e in endpoints_on_offer()}:
            raise forms.ValidationError(f"Its endpoint, {old.endpoint}, has been removed.")
        return old


class TrialsForm(forms.Form):
    one = forms.ModelChoiceField(Judge.objects, required=False)
    other = forms.ModelChoiceField(Judge.objects, required=False)
    dataset = forms.ModelChoiceField(Dataset.objects, required=False)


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
