"""Reading a form that no page shows again with its errors."""

from typing import Any

from django import forms
from django.http import HttpRequest

from capbench_site.core.errors import UserError


def posted(form_class: type[forms.Form], request: HttpRequest) -> dict[str, Any]:
    """Its values. A fault is refused in plain words."""
    form = form_class(request.POST)
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        label = f"{form[name].label}: " if name in form.fields else ""
        raise UserError(f"{label}{errors[0]}")
    return form.cleaned_data
