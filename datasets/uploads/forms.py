from typing import Any

from django import forms

from capbench_site.core.errors import UserError
from capbench_site.core.names import LONGEST_NAME, clean_name
from datasets.tasks.models import Dataset


class NameField(forms.CharField):
    def __init__(self, kind: str, **options: Any) -> None:
        super().__init__(max_length=LONGEST_NAME, **options)
        self.kind = kind

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            if value:
                clean_name(value, self.kind)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None


class DatasetChoice(forms.Form):
    """An existing dataset, or the name of a new one."""

    no_dataset = "A new dataset"

    dataset = forms.ChoiceField(required=False)
    new_dataset = NameField("dataset", label="Name of the new dataset")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        known = Dataset.published.order_by("name").values_list("pk", "name")
        self.fields["dataset"].choices = [("", self.no_dataset), *known]  # type: ignore[attr-defined]
        if self["dataset"].value():
            del self.fields["new_dataset"]


def chosen_dataset(settings: Any) -> Dataset | None:
    pk = str(settings.get("dataset") or "")
    return Dataset.published.filter(pk=pk).first() if pk.isdecimal() and len(pk) < 19 else None


def dataset_name(settings: Any) -> str:
    if dataset := chosen_dataset(settings):
        return dataset.name
    if settings.get("dataset"):
        raise UserError("The dataset that was chosen is no longer there.")
    return str(settings.get("new_dataset", "")).strip()


def stem_of(file_name: str) -> str:
    name = file_name.removesuffix(".gz")
    return (name.rpartition(".")[0] or name)[:LONGEST_NAME]
