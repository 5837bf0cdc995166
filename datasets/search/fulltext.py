"""Each database's own full-text index: FTS5 on SQLite, GIN on PostgreSQL.

It lies on a table's `words`: folded words between spaces, and marks, which begin with § so that no
text can hold one. Migrations make it. SQLite drops its triggers if a later one rebuilds the table.
"""

from collections.abc import Sequence

from django.db import connection, models
from django.db.models import Q, Value
from django.db.models.functions import Concat

INDEXES = {"datasets_taskwords": "datasets_search", "review_searchwords": "review_search"}


def rows_holding(
    model: type[models.Model], whole: Sequence[str], starts: Sequence[str], limit: int = 2**62
) -> list[int]:
    """The keys of rows with all these words, and all these beginnings. None may hold a quote."""
    table, index = model._meta.db_table, INDEXES[model._meta.db_table]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            query = " & ".join([*(f"'{word}'" for word in whole), *(f"'{s}':*" for s in starts)])
            # Materialised, or the limit would tempt the planner to scan the table.
            sql = f"""WITH found AS MATERIALIZED (
                SELECT {model._meta.pk.column} FROM {table}
                WHERE array_to_tsvector(string_to_array(words, ' ')) @@ %s::tsquery
            ) SELECT * FROM found LIMIT %s"""
        else:
            cursor.execute("SELECT 1 FROM sqlite_master WHERE name = %s", [index])
            if not cursor.fetchone():
                return _scanned(model, [*(f"{word} " for word in whole), *starts], limit)
            query = " ".join([*(f'"{word}"' for word in whole), *(f'"{s}"*' for s in starts)])
            sql = f"SELECT rowid FROM {index} WHERE {index} MATCH %s LIMIT %s"
        cursor.execute(sql, [query, limit])
        return [pk for (pk,) in cursor.fetchall()]


def _scanned(model: type[models.Model], starts: Sequence[str], limit: int) -> list[int]:
    """For an SQLite that was built without FTS5."""
    spaced = Concat(Value(" "), "words", Value(" "), output_field=models.TextField())
    wanted = [Q(spaced__contains=f" {start}") for start in starts]
    rows = model._default_manager.alias(spaced=spaced).filter(*wanted)
    return list(rows.values_list("pk", flat=True)[:limit])
