"""How a file is to be read, between the page's controls and the reader."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from datasets.reading import Purpose, fields_for
from datasets.reading.columns import SEVERAL_COLUMNS
from datasets.uploads.previews import FilePreview

KEY_BASES = {
    "": "As the file shows",
    "0": "0 is the first option",
    "1": "1 is the first option",
    "text": "A number is an option’s text",
}
ENCODINGS = {
    "": "Detect it",
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (1252)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "mac-roman": "Mac Roman",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean (949)",
}
MAIN_FIELDS = (
    *("task_id", "input_text", "expected_output", "references", "choices", "response"),
    *("decision", "note", "critical", "better_answer"),
)


class ColumnMenus(forms.Select):
    """A menu for each column that a field has, and one more where it can take several."""

    several = False

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [column for column in data.getlist(name) if column]

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        menus = SafeString()
        for at, column in enumerate([*value, ""] if self.several or not value else value):
            further = {"id": f"{attrs['id']}-{at}", "aria-label": f"Column {at + 1}"} if at else {}
            first = ("", "Add a column…" if at and not column else "No column")
            own = {**attrs, **further, "class": "" if column else "muted"}
            menus += forms.Select(choices=[first, *self.choices]).render(name, column, own)
        return menus


class ReadingForm(forms.Form):
    sheet = forms.ChoiceField(required=False)
    key_base = forms.ChoiceField(required=False, choices=KEY_BASES, label="Numeric keys")
    encoding = forms.ChoiceField(required=False, choices=ENCODINGS)
    skip_bad_rows = forms.BooleanField(required=False)
    exclude_missing = forms.BooleanField(required=False)

    def __init__(
        self, data: QueryDict | None, shown: FilePreview, purpose: Purpose, initial: dict[str, Any]
    ) -> None:
        super().__init__(data, initial={**initial, "sheet": shown.sheet})
        self.shown = shown
        unchosen = [] if shown.sheet else [("", "Choose one")]
        self.fields["sheet"].choices = [*unchosen, *((name, name) for name in shown.sheets)]  # type: ignore[attr-defined]
        self.main: list[forms.BoundField] = []
        self.more: list[forms.BoundField] = []
        for known in fields_for(purpose):
            if purpose is Purpose.TASKS and known.of_answers:
                continue
            chosen = _columns_in(shown.mapping.get(known.name, ""), shown.columns)
            menus = ColumnMenus()
            menus.several = known.name in SEVERAL_COLUMNS
            self.fields[name := f"column-{known.name}"] = forms.MultipleChoiceField(
                choices={c: Truncator(c).chars(60) for c in (*shown.columns, *chosen)},
                label=known.label,
                initial=chosen,
                required=False,
                widget=menus,
            )
            (self.main if chosen or known.name in MAIN_FIELDS else self.more).append(self[name])

    def options_after(self, before: Mapping[str, Any]) -> dict[str, Any]:
        """Only a column that the user changed is pinned: the reader goes on choosing the others."""
        self.full_clean()
        sent = {name: value for name, value in self.cleaned_data.items() if name in self.data}
        options = {**before, "mapping": dict(before.get("mapping", {}))}
        for name, value in sent.items():
            if (field := name.removeprefix("column-")) != name:
                if ",".join(value) != self.shown.mapping.get(field, ""):
                    options["mapping"][field] = ",".join(value)
            elif name in ("key_base", "encoding") or (
                name == "sheet" and value != self.shown.sheet
            ):
                options[name] = value
        if any(options.get(name, "") != before.get(name, "") for name in ("sheet", "encoding")):
            options["mapping"] = {}  # its columns may be others
        return {name: value for name, value in options.items() if value}


def _columns_in(joined: str, columns: Sequence[str]) -> list[str]:
    parts = joined.split(",")
    if joined not in columns and all(part in columns for part in parts):
        return parts
    return [joined] if joined else []
