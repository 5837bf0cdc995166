"""What the review screen sends."""

from typing import Any

from django import forms

from capbench_site.core.errors import UserError
from review.ledger.decisions.deciding import Entry
from review.ledger.decisions.models import RULINGS, Reason

LARGEST_KEY = 2**63 - 1
MOST_HELD = 50


class Sent(forms.Form):
    def read(self) -> dict[str, Any]:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise UserError(f"{name}: {errors[0]}")
        return self.cleaned_data


class Step(Sent):
    """Comes with every action, so that one request both acts and loads ahead."""

    by = forms.IntegerField(required=False)
    screen = forms.SlugField(required=False, max_length=40)
    holding = forms.RegexField(r"^[0-9]{1,18}(,[0-9]{1,18})*$", required=False)
    want = forms.IntegerField(required=False, min_value=0, max_value=5)

    def clean_holding(self) -> list[int]:
        return [int(pk) for pk in self.cleaned_data["holding"].split(",") if pk][:MOST_HELD]


class OnResult(Sent):
    result = forms.IntegerField(min_value=1, max_value=LARGEST_KEY)


class Undo(Sent):
    token = forms.UUIDField()
    show = forms.BooleanField(required=False)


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

    def entry(self) -> Entry:
        sent = self.read()
        names = ("decision", "critical", "reasons", "seconds", "version", "token")
        # Not a field: a pasted NUL is dropped when stored, and must not cost the decision.
        note = self.data.get("note", "").replace("\r\n", "\n").strip()
        return Entry(sent["result"], note=note, **{name: sent[name] for name in names})
