"""What the review screen sends."""

from typing import Any

from django import forms

from capbench_site.core.text import storable
from review.ledger.decisions.models import RULINGS, Reason

LARGEST_KEY = 2**63 - 1
MOST_HELD = 50


class Step(forms.Form):
    """Comes with every action, so that one request both acts and loads ahead."""

    by = forms.IntegerField(required=False)
    screen = forms.SlugField(required=False, max_length=40)
    holding = forms.RegexField(r"^[0-9]{1,18}(,[0-9]{1,18})*$", required=False)
    want = forms.IntegerField(required=False, min_value=0, max_value=5)
    result = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_KEY)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        """Nothing changes the fields, so all requests share them. Django would copy each."""
        self.base_fields = {}  # type: ignore[misc]
        super().__init__(*arguments, **options)
        self.fields = type(self).base_fields

    def clean_holding(self) -> list[int]:
        return [int(pk) for pk in self.cleaned_data["holding"].split(",") if pk][:MOST_HELD]


class OnResult(Step):
    result = forms.IntegerField(min_value=1, max_value=LARGEST_KEY)
    show = forms.BooleanField(required=False)  # the screen no longer has the case


class Undo(Step):
    token = forms.UUIDField()
    show = forms.BooleanField(required=False)


class Written(forms.CharField):
    """A pasted NUL is dropped, and must not cost the decision."""

    def to_python(self, value: Any) -> str:
        return storable(super().to_python(value) or "").replace("\r\n", "\n")


class Marked(forms.JSONField):
    empty_values = [None, ""]  # no mark at all is a reply too

    def validate(self, value: Any) -> None:
        if not isinstance(value, dict | None):
            raise forms.ValidationError("Give an object, with a value for each aspect.")


class Words(OnResult):
    text = forms.CharField(
        max_length=1000,
        error_messages={"max_length": "Select only the words that answer the question."},
    )


class Ruled(OnResult):
    token = forms.UUIDField()
    decision = forms.ChoiceField(choices=[(ruling, ruling) for ruling in RULINGS])
    critical = forms.BooleanField(required=False)
    reasons = forms.MultipleChoiceField(choices=Reason.choices, required=False)
    seconds = forms.FloatField(required=False, min_value=0)
    version = forms.IntegerField(required=False, min_value=1)
    resolve = forms.BooleanField(required=False)
    note = Written(required=False)
    better_answer = Written(required=False)
    marks = Marked(required=False)
    scorecard = forms.IntegerField(required=False, min_value=1)
    saw_score = forms.BooleanField(required=False)
    waited = forms.FloatField(required=False, min_value=0, max_value=10**9)  # seconds, unsent
