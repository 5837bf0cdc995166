"""Keeps every query inside the current sight, so that no view has to remember to.

Whatever model leads to a dataset by its foreign keys is covered, with no line of its own.
"""

from collections import deque
from functools import cache
from typing import Any

from django.apps import apps
from django.db import models
from django.db.models import Q

from capbench_site.core.errors import UserError
from capbench_site.core.sight import current_sight
from datasets.tasks.models import Dataset


@cache
def path_to_dataset(model: Any) -> str | None:
    """The shortest lookup from the model to its dataset's key, such as `run__dataset`."""
    waiting, seen = deque([(model, "")]), {model}
    while waiting and model is not Dataset:
        step, path = waiting.popleft()
        for key in (field for field in step._meta.fields if field.is_relation):
            if key.related_model is Dataset:
                return path + key.name
            if not key.null and key.related_model not in seen:
                seen.add(key.related_model)
                waiting.append((key.related_model, f"{path}{key.name}__"))
    return "pk" if model is Dataset else None


@cache
def scoped_models() -> dict[str, Any]:
    """By their names in lower case."""
    return {m.__name__.lower(): m for m in apps.get_models() if path_to_dataset(m)}


def in_sight(path: str) -> Q:
    """A row with no dataset, such as the server's own rubric, is in everyone's sight."""
    sight = current_sight()
    if sight.only is None:
        return ~Q(**{f"{path}__in": sight.hidden})
    return Q(**{f"{path}__in": sight.only}) | Q(**{f"{path}__isnull": True})


class Scoped(models.Manager[Any]):
    def get_queryset(self) -> "models.QuerySet[Any]":
        rows = super().get_queryset()
        model: Any = self.model
        return (
            rows if current_sight().is_whole else rows.filter(in_sight(str(path_to_dataset(model))))
        )


def scope_every_manager() -> None:
    for model in scoped_models().values():
        # Django hands out copies of the declared ones, and may copy them again.
        for manager in (*model._meta.local_managers, *model._meta.managers):
            if not isinstance(manager, Scoped):
                own = type(manager)
                bases = (Scoped,) if own is models.Manager else (own, Scoped)
                manager.__class__ = type(own.__name__, bases, {"__module__": own.__module__})


def refuse_a_hidden_name(model: Any, name: str) -> None:
    """Names are unique on the server. The refusal says no more than it must."""
    if not current_sight().is_whole:
        taken = model._base_manager.filter(name=name).exists()
        if taken and not model.objects.filter(name=name).exists():
            raise UserError(f"The name {name!r} cannot be used. Choose another.")
