import uuid
from typing import Any

from django import forms

from evaluation.runs.models import Run
from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.drawing import LARGEST, Order
from review.reviewing.audits.models import Audit

LARGEST_SHEET = 200 * 1024 * 1024


class AuditForm(forms.Form):
    """Rates are typed as percentages."""

    ask = forms.ChoiceField(
        label="Plan it by",
        choices=[("size", "Size"), ("width", "Width")],
        widget=forms.RadioSelect,
    )
    size = forms.IntegerField(label="Size, in tasks", min_value=1, required=False)
    width = forms.FloatField(
        label="Width, in ± points",
        min_value=0.01,
        max_value=49,
        required=False,
        help_text="3 plans for an interval such as 77% to 83%.",
    )
    others: forms.ModelMultipleChoiceField = forms.ModelMultipleChoiceField(
        label="Audit these runs with it",
        queryset=None,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Each question is read once, and the runs get an audited difference.",
    )
    least_accuracy = forms.FloatField(
        label="Least accuracy, in %", min_value=0, max_value=100, required=False
    )
    most_critical = forms.FloatField(
        label="Most critical errors, in %", min_value=0, max_value=100, required=False
    )
    seed = forms.IntegerField(required=False, help_text="Leave it empty for a random one.")
    token = forms.UUIDField(widget=forms.HiddenInput)

    def __init__(self, run: Run, data: Any) -> None:
        super().__init__(data)
        self._run = run
        others = Run.ready.filter(dataset=run.dataset_id).exclude(pk=run.pk).order_by("-pk")
        self.fields["others"].queryset = others  # type: ignore[attr-defined]

    @classmethod
    def suggested(cls, run: Run, others: list[str]) -> "AuditForm":
        """The usual size, and the criteria of the run's last audit."""
        last = Audit.objects.filter(parts__run=run).order_by("-pk")
        limits = dict(last.values("least_accuracy", "most_critical").first() or {})
        criteria = {name: f"{x * 100:g}" for name, x in limits.items() if isinstance(x, float)}
        usual = {"ask": "size", "size": 200, "width": 3, "token": uuid.uuid4()}
        return cls(run, {**usual, **criteria, "others": others})

    def clean(self) -> None:
        ask = self.cleaned_data.get("ask")
        if ask and ask not in self.errors and self.cleaned_data.get(ask) is None:
            self.add_error(ask, f"Give a {ask}.")

    def runs(self) -> list[Run]:
        return [self._run, *self.cleaned_data["others"]]

    def order(self) -> Order:
        by_size = self.cleaned_data["ask"] == "size"
        return Order(
            size=self.cleaned_data["size"] if by_size else None,
            width=None if by_size else self._rate("width"),
            seed=self.cleaned_data["seed"],
            criteria=Criteria(self._rate("least_accuracy"), self._rate("most_critical")),
        )

    def request_token(self) -> uuid.UUID:
        """Equal for a double submit, but not for someone who goes back and asks for more."""
        asked = (self.order(), sorted(run.pk for run in self.runs()))
        return uuid.uuid5(self.cleaned_data["token"], repr(asked))

    def _rate(self, name: str) -> float | None:
        value = self.cleaned_data[name]
        return None if value is None else round(value / 100, 12)


class WithdrawForm(forms.Form):
    """It names the audit that the page showed, in case another has been drawn since."""

    audit = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**62)


class ExtendForm(WithdrawForm):
    size = forms.IntegerField(label="More tasks", min_value=1, max_value=LARGEST)
    token = forms.UUIDField(widget=forms.HiddenInput)


class SheetForm(forms.Form):
    file = forms.FileField(label="The filled-in sheet")
    reviewer = forms.CharField(label="Who filled it in", max_length=150)

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > LARGEST_SHEET:
            raise forms.ValidationError("The file is larger than 200 MB.")
        return self.cleaned_data["file"]
