"""The last id that a table gave out. The trail names deleted rows, so no id may come twice."""

from django.db import connection

from capbench_site.running.backups.tables import Table


def last_id(table: Table) -> int | None:
    if table._meta.auto_field is None:
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)"
            cursor.execute(sql, _sequence_of(table))
        else:
            sql = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
            cursor.execute(sql, [table._meta.db_table])
        return cursor.fetchone()[0]


def set_last_id(table: Table, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sql = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(sql, [*_sequence_of(table), last])
        else:
            name = table._meta.db_table
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [name, last])


def _sequence_of(table: Table) -> list[str | None]:
    return [connection.ops.quote_name(table._meta.db_table), table._meta.pk.column]
