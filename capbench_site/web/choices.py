"""Form fields that look up their rows for each form, since the rows depend on who is asking."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.db.models import QuerySet


class OneRow(forms.ModelChoiceField):
    def __init__(self, rows: Callable[[], QuerySet[Any]], **options: Any) -> None:
        super().__init__(None, **options)
        self._rows = rows

    def __deepcopy__(self, memo: Any) -> Any:
        """Django copies the declared fields for each form."""
        field = super().__deepcopy__(memo)  # type: ignore[misc]
        field.queryset = self._rows()
        return field


class SomeRows(OneRow, forms.ModelMultipleChoiceField):
    pass
