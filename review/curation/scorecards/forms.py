from collections.abc import Mapping
from typing import Any

from django import forms

from review.ledger.decisions.models import Reason
from review.ledger.scorecards.aspects import KINDS, MOST_ASPECTS
from review.ledger.scorecards.cards import REASONS
from review.ledger.scorecards.starters import STARTERS

Fields = dict[str, Any]
BLANK: Fields = {"name": "", "question": "", "kind": "yes_no"}


class AspectForm(forms.Form):
    """It takes anything, so that a half-written scorecard can be shown again. Saving checks it."""

    question = forms.CharField(required=False)
    name = forms.CharField(required=False, help_text="Its column in files.")
    kind = forms.ChoiceField(label="Reply", choices=list(KINDS.items()))
    values = forms.CharField(required=False, help_text="With commas or semicolons between them.")
    required = forms.BooleanField(required=False)
    only_incorrect = forms.BooleanField(label="Only for incorrect answers", required=False)

    def as_json(self) -> Fields:
        said = self.cleaned_data
        values = said["values"].split(";" if ";" in said["values"] else ",")
        has_values = said["kind"] not in ("yes_no", "text")
        return {
            **{name: said[name] for name in ("name", "question", "kind", "required")},
            "values": [value.strip() for value in values if value.strip() and has_values],
            "when": "incorrect" if said["only_incorrect"] else "always",
        }


AspectForms = forms.formset_factory(
    AspectForm, extra=0, max_num=MOST_ASPECTS, absolute_max=2 * MOST_ASPECTS
)


class CardForm(forms.Form):
    seen = forms.IntegerField(widget=forms.HiddenInput, min_value=0)
    action = forms.RegexField(r"^(save|add [\w]*|(remove|raise) \d\d?)$", required=False)
    reasons = forms.MultipleChoiceField(
        label="Reasons that reviewers can tick",
        choices=Reason.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


def initial_of(aspect: Mapping[str, Any]) -> Fields:
    values = list(map(str, aspect.get("values", ())))
    separator = "; " if any("," in value for value in values) else ", "
    written = separator.join(values) + ";" * (separator == "; " and len(values) == 1)
    return {**aspect, "values": written, "only_incorrect": aspect.get("when") == "incorrect"}


def edited(aspects: list[Fields], action: str) -> list[Fields]:
    verb, _, which = action.partition(" ")
    if verb == "add":
        return [*aspects, STARTERS[which].to_json() if which in STARTERS else BLANK]
    at = int(which or 0)
    if verb == "raise" and 0 < at < len(aspects):
        return [*aspects[: at - 1], aspects[at], aspects[at - 1], *aspects[at + 1 :]]
    return [*aspects[:at], *aspects[at + 1 :]] if verb == "remove" else aspects


def with_reasons(aspects: list[Fields], reasons: list[str]) -> list[Fields]:
    return aspects + [{**REASONS.to_json(), "values": reasons}] * bool(reasons)
