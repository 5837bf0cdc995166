"""What every page that asks a model many questions wants to know: whom, and how much."""

from dataclasses import fields
from typing import Any

from django import forms
from django.utils.html import escape

from capbench_site.core.errors import UserError
from capbench_site.core.names import LONGEST_NAME
from evaluation.llm.endpoints import endpoints_on_offer
from evaluation.llm.models import DEFAULT_ENDPOINT
from evaluation.llm.questions import Asking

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

    def go_on_with(self, model: str, endpoint: str) -> None:
        """Start from the model that was asked last. Its endpoint may have been removed since."""
        self.initial.update(model=model, endpoint=endpoint)
        if endpoint and endpoint not in {one.name for one in endpoints_on_offer()}:
            self.initial["endpoint"] = DEFAULT_ENDPOINT
            self.fields["model"].help_text = escape(f"Its endpoint, {endpoint}, has been removed.")

    @property
    def confirmed(self) -> bool:
        """Whether it comes from the page that showed the cost."""
        return "confirmed" in self.data

    def offer(self, name: str, choices: list[tuple[Any, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices
        if len(choices) == 1:
            field.widget, field.initial = forms.HiddenInput(), choices[0][0]

    def clean(self) -> None:
        if self.has_error("endpoint"):  # which may be hidden
            del self.errors["endpoint"]
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data[self.add_prefix("endpoint")] = DEFAULT_ENDPOINT
            raise forms.ValidationError(
                "That endpoint has been removed. Check the model, and send it again."
            )
        if not self.errors:
            try:
                self.asking().check_endpoint()
            except UserError as error:
                raise forms.ValidationError(str(error)) from error

    def asking(self) -> Asking:
        given = {field.name: self.cleaned_data.get(field.name) for field in fields(Asking)}
        return Asking(**{name: value for name, value in given.items() if value is not None})
