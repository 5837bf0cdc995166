"""Between a form and a refusal, either way."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.http import HttpRequest

from capbench_site.core.errors import UserError


def posted(form_class: type[forms.Form], request: HttpRequest) -> dict[str, Any]:
    """The values of a form that no page shows again. A fault is refused in plain words."""
    form = form_class(request.POST)
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        label = f"{form[name].label}: " if name in form.fields else ""
        raise UserError(f"{label}{errors[0]}")
    return form.cleaned_data


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """A refusal ends the block, and becomes the form's error."""
    try:
        yield
    except UserError as error:
        form.add_error(None, str(error))
