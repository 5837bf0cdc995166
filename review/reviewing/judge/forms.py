from typing import Any

from django import forms
from django.db.models import Q

from capbench_site.web.choices import OneRow, SomeRows
from datasets.tasks.models import Dataset
from evaluation.llm.endpoints import endpoints_on_offer
from evaluation.llm.forms import AskingForm
from evaluation.llm.prompts import LONGEST_RUBRIC
from review.ledger.policies.models import Policy
from review.ledger.verdicts.models import Verdict
from review.reviewing.judge.cases import Judging
from review.reviewing.judge.drawing import MOST_AT_ONCE
from review.reviewing.judge.models import Judge, Prompt
from review.reviewing.judge.prompts import prompt_for
from review.reviewing.judge.showing import judges_in_sight


class PromptedForm(AskingForm):
    prompt = forms.TypedChoiceField(
        label="Prompt version", coerce=int, required=False, empty_value=None
    )

    def __init__(
        self, *args: Any, dataset: Dataset | None = None, last: Judge | None = None, **options: Any
    ) -> None:
        super().__init__(*args, **options)
        number = prompt_for(dataset).number
        prompts = Prompt.objects.select_related("dataset").order_by("-number")
        prompts = prompts.filter(Q(dataset=None) | Q(dataset=dataset)) if dataset else prompts
        in_use = f"In use: prompt {number}" if dataset else "The one in use"
        others = [(one.number, str(one)) for one in prompts]
        self.offer("prompt", [("", in_use), *others] if len(others) > 1 else others)
        if last := last or judges_in_sight().first():
            self.go_on_with(last.model, last.endpoint)

    def judging(self, dataset: Dataset | None, *, trial: bool = False) -> Judging:
        return Judging.of(self.asking(), dataset, self.cleaned_data["prompt"], trial=trial)


class JudgeForm(PromptedForm):
    field_order = ["model", "endpoint", "prompt"]

    everything = forms.BooleanField(
        label="Send every result",
        required=False,
        help_text="Not only the doubtful ones. A scorecard needs this.",
    )


class TrialForm(PromptedForm):
    field_order = ["model", "endpoint", "prompt", "against", "dataset"]

    against = OneRow(
        judges_in_sight,
        label="Beside",
        required=False,
        empty_label="No other judge",
    )
    dataset = OneRow(
        lambda: Dataset.published.order_by("name"), required=False, empty_label="All datasets"
    )

    def clean_against(self) -> Judge | None:
        old: Judge | None = self.cleaned_data["against"]
        if old and old.endpoint and old.endpoint not in {e.name for e in endpoints_on_offer()}:
            raise forms.ValidationError(f"Its endpoint, {old.endpoint}, has been removed.")
        return old


class TrialsForm(forms.Form):
    one = OneRow(lambda: Judge.objects.all(), required=False)
    other = OneRow(lambda: Judge.objects.all(), required=False)
    dataset = OneRow(lambda: Dataset.objects.all(), required=False)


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


class DatasetRubricForm(RubricForm):
    prompt = forms.IntegerField(widget=forms.HiddenInput)  # the version that the page showed
    examples: Any = forms.ModelMultipleChoiceField(None, required=False)

    def __init__(self, *args: Any, in_use: Prompt, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial.update(rubric=in_use.rubric, prompt=in_use.number)
        self._in_use = in_use
        self.fields["examples"].queryset = in_use.examples.order_by("pk")  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.cleaned_data.get("prompt") != self._in_use.number:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["prompt"] = self._in_use.number
            raise forms.ValidationError(
                f"Prompt {self._in_use.number} was saved while you wrote. Save again to replace it."
            )


class ExamplesForm(forms.Form):
    result = SomeRows(
        lambda: Verdict.objects.select_related("run__dataset", "origin").order_by("pk"),
        error_messages={"required": "Choose the cases to use as examples."},
    )


class ChecksForm(forms.Form):
    judge = OneRow(lambda: Judge.objects.all())
    count = forms.IntegerField(min_value=1, max_value=MOST_AT_ONCE)
