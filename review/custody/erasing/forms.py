from typing import Any

from django import forms

from datasets.tasks.state import plain_spacing


class Confirmation(forms.Form):
    name = forms.CharField(
        label="Type its name to confirm",
        help_text="In a large store, others may have to wait while the database is compacted.",
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false", "dir": "auto"}),
    )
    stamp = forms.CharField(required=False, widget=forms.HiddenInput)  # of the counts on the page

    def __init__(self, posted: Any, *, name: str, stamp: str) -> None:
        self._name, self._changed = name, bool(posted) and posted.get("stamp", stamp) != stamp
        # Shown again, the page has today's counts, and so today's stamp.
        data = None if posted is None else {"name": posted.get("name", ""), "stamp": stamp}
        super().__init__(data, initial={"stamp": stamp})

    def clean_name(self) -> str:
        if plain_spacing(self.cleaned_data["name"]) != plain_spacing(self._name):
            raise forms.ValidationError("That is not its name, so nothing was erased.")
        return self._name

    def clean(self) -> None:
        if self._changed:
            raise forms.ValidationError(
                "What would go has changed since you opened this page, so nothing was erased. "
                "Read the list again."
            )
