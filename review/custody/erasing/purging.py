"""Deleting rows with all that hangs on them, leaves first, in short transactions.

It follows foreign keys, so a table that is added later is erased too.
"""

from typing import Any

from django.db import models

from capbench_site.core.bulk import short_write
from capbench_site.files import store
from capbench_site.files.models import StoredFile

ROWS_A_WRITE = 1000


def purge(rows: "models.QuerySet[Any]") -> None:
    model = rows.model
    while keys := list(rows.values_list("pk", flat=True)[:ROWS_A_WRITE]):
        some = model._base_manager.filter(pk__in=keys)
        for child, field in _children(model):
            purge(child._base_manager.filter(**{f"{field}__in": keys}))
        for link in model._meta.concrete_fields:
            if link.related_model is StoredFile:
                for file in StoredFile.objects.filter(pk__in=some.values(link.name)):
                    store.discard(file)
        with short_write():
            some.delete()


def _children(model: type[models.Model]) -> list[tuple[Any, str]]:
    return [
        (link.related_model, link.field.name)
        for link in model._meta.get_fields(include_hidden=True)
        if isinstance(link, models.ManyToOneRel)
        and link.on_delete in (models.CASCADE, models.PROTECT)
        and link.related_model is not model
    ]
