"""Which tables a backup holds, and their rows in a form that suits either database."""

import base64
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from capbench_site.core.bulk import insert_rows

Table = type[models.Model]

# The passing state of signing in, which a backup's reader must not get, and Django's own lists.
LEFT_OUT = {
    "sessions.session",
    "capbench_site.sharedsecret",
    "capbench_site.signinfailure",
    "contenttypes.contenttype",
    "auth.permission",
}
_AS_IN_JSON = (
    *(models.CharField, models.TextField, models.JSONField),
    *(models.IntegerField, models.FloatField, models.BooleanField),
)


def tables_at(loader: MigrationLoader, migrations: Iterable[tuple[str, str]]) -> dict[str, Table]:
    """Every model as those migrations leave it, which may be older than the code's."""
    state = loader.project_state([key for key in migrations if key in loader.graph.nodes])
    found = state.apps.get_models(include_auto_created=True)
    return dict(sorted((model._meta.db_table, model) for model in found if _is_kept(model)))


def _is_kept(model: Table) -> bool:
    related = [field.related_model for field in _fields(model) if field.related_model]
    labels = {one._meta.label_lower for one in (model, *related)}
    return model._meta.managed and not model._meta.proxy and not labels & LEFT_OUT


def _fields(table: Any) -> list[Any]:
    return list(table._meta.local_concrete_fields)


def columns_of(table: Table) -> list[str]:
    return sorted(field.attname for field in _fields(table))


def read_lines(table: Table) -> Iterator[bytes]:
    """A JSON list for each row. A JSON column goes as its text, so NULL and null stay apart."""
    fields: list[Any] = [table._meta.get_field(column) for column in columns_of(table)]
    columns = [
        Cast(f.attname, models.TextField()) if isinstance(f, models.JSONField) else f.attname
        for f in fields
    ]
    at_once = 32 if any(isinstance(f, models.BinaryField) for f in fields) else 1000
    encode = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode
    for row in table._base_manager.order_by("pk").values_list(*columns).iterator(at_once):
        yield f"{encode(row)}\n".encode()


def _as_text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def write_lines(table: Table, columns: Sequence[str], lines: Sequence[bytes]) -> None:
    rows = [json.loads(line) for line in lines]
    for at, column in enumerate(columns):
        field: Any = table._meta.get_field(column)
        while field.is_relation:
            field = field.target_field
        if not isinstance(field, _AS_IN_JSON):
            for row in rows:
                row[at] = field.get_db_prep_save(field.to_python(row[at]), connection)
    insert_rows(table, columns, rows, json_as_text=True)
