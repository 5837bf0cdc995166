"""A deleted row lingers in free pages, the write-ahead log and the search index. Not after this."""

from django.apps import apps
from django.db import connection

from capbench_site.core.bulk import short_write
from capbench_site.core.errors import UserError
from datasets.search.fulltext import INDEXES

PAGES_A_WRITE = 500


def compact() -> None:
    if connection.vendor == "sqlite":
        for index in set(INDEXES.values()) & set(connection.introspection.table_names()):
            _merge(index)
        _rewrite_file()
        return
    # Not FULL, which would stop readers too: that is left to the operator.
    tables = ", ".join(connection.ops.quote_name(m._meta.db_table) for m in apps.get_models())
    with connection.cursor() as cursor:
        cursor.execute(f"VACUUM (ANALYZE) {tables}")


def _merge(index: str) -> None:
    """FTS5 keeps a deleted word until its segments are merged. A negative size merges them all."""
    pages, merged = -PAGES_A_WRITE, True
    while merged:
        with short_write(), connection.cursor() as cursor:
            before = connection.connection.total_changes
            cursor.execute(f"INSERT INTO {index}({index}, rank) VALUES ('merge', %s)", [pages])
            merged = connection.connection.total_changes - before >= 2
        pages = PAGES_A_WRITE


def _rewrite_file() -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        busy = cursor.fetchone()[0]
    if busy:
        raise UserError(
            "The rows are gone, but a backup or another long read keeps their old pages on disk. "
            "Try again when it has ended."
        )
