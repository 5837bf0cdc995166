from typing import Any

from django import forms

from datasets.reading.limits import MAX_LABEL_CHARS
from datasets.sheets.cells import WORDING, Cells, cells_of, changed_cells
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import columns_of
from datasets.tasks.state import TaskState
from datasets.versions.forms import FlagForm

ONE_A_LINE = "One on each line."


def _text(rows: int, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "dir": "auto"})
    return forms.CharField(widget=widget, **{"required": False, **options})


def _label(**options: Any) -> forms.CharField:
    return forms.CharField(required=False, max_length=MAX_LABEL_CHARS, **options)


class TaskForm(forms.Form):
    """The cells of a sheet's row, as a form."""

    question = _text(3, required=True)
    options = _text(4, help_text="One on each line. Empty for a free-text task.")
    context = _text(2, help_text="A passage that the model is given with the question.")
    reference = _text(1, required=True, help_text="With options, the key’s letter.")
    also_accepted = _text(3, help_text=ONE_A_LINE)
    known_wrong = _text(2, label="Known wrong answers", help_text=ONE_A_LINE)
    facts = _text(1, help_text="What an answer must hold. <OR> separates variants, <AND> facts.")
    category = _label()
    subcategory = _label()
    capability = _label()
    task_id = _label(label="Task id", help_text="Empty: one is made.")
    reason = forms.CharField(max_length=2000, help_text="It goes into the task’s history.")
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, shown: TaskState, data: Any = None, *, new: bool) -> None:
        self.shown = {**cells_of(shown), "task_id": ""}
        super().__init__(data, initial=self.shown)
        for name in () if new else (*WORDING, "task_id"):
            del self.fields[name]
        if shown.choices and not new:
            letters = [(line[0], line[:200]) for line in self.shown["options"].split("\n")]
            key = self.shown["reference"]
            choices = letters if key in dict(letters) else [(key, f"{key} (no option)"), *letters]
            self.fields["reference"] = forms.ChoiceField(label="Key", choices=choices)
        elif not new:
            self.fields["reference"].help_text = "If the old one was wrong, check its aliases too."
        if shown.came_open:
            self.fields["reference"] = _text(6, help_text="Empty: only people and judges rule.")
        self.fields["reason"].required = bool(shown.task_id)

    def changed_cells(self) -> Cells:
        return changed_cells(self.shown, self.cleaned_data)


class AboutForm(forms.Form):
    description = _text(3, max_length=5000)
    guidelines = _text(
        10,
        label="Guidelines for reviewers",
        max_length=20_000,
        help_text="What counts as correct here. Reviewers see them as they work.",
    )
    shown_columns = forms.MultipleChoiceField(
        label="Columns to show reviewers",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Such as the customer, or a link to the trace. A blind case hides the run’s own.",
    )
    tolerance = forms.DecimalField(
        label="Tolerance for figures, in percent",
        required=False,
        min_value=0,
        max_value=99,
        help_text="Empty: a figure must match at the reference’s precision. "
        "Changing it scores the dataset’s runs again.",
    )

    def __init__(self, dataset: Dataset, data: Any = None) -> None:
        initial: dict[str, Any] = {name: getattr(dataset, name) for name in self.base_fields}
        initial["tolerance"] = dataset.tolerance and f"{dataset.tolerance * 100:.10g}"
        super().__init__(data, initial=initial)
        if columns := columns_of(dataset):
            self.fields["shown_columns"].choices = [(n, n) for n in columns]  # type: ignore[attr-defined]
        else:
            del self.fields["shown_columns"]


class Keys(forms.Field):
    """Primary keys, one for each ticked box. Anything else is passed over."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return [int(key) for key in value or () if key.isdecimal() and len(key) < 19]


class BulkFlagForm(FlagForm):
    task = Keys(required=False)
    scope = forms.CharField(required=False)
    shown = forms.CharField(required=False)  # the list's filters
    version = forms.IntegerField(required=False)
