"""Statistics for the database's query planner."""

from django.db import connection, models, transaction

ROWS = 1_000_000
COARSE = {"run_id": 10, "dataset_id": 10, "scoring_id": 10, "queue": 3}  # distinct values
LARGE_TABLES_HAVE = {"task_id", "result_id"}
NOTICEABLE = 500  # rows


def note_growth(model: type[models.Model], rows: int) -> None:
    """PostgreSQL counts by itself only a minute later, and until then plans for a small table."""
    if connection.vendor != "postgresql" or rows < NOTICEABLE:
        return
    table = connection.ops.quote_name(model._meta.db_table)
    with connection.cursor() as cursor:
        cursor.execute("SELECT reltuples FROM pg_class WHERE oid = %s::regclass", [table])
        if rows > cursor.fetchone()[0] / 10:  # as its own rule has it
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")


def teach_planner() -> None:
    """With no statistics, SQLite assumes that `run = 3` leaves ten rows. It gets fixed ones.

    ANALYZE would teach it better, but holds the one write lock while it reads every index.
    """
    if connection.vendor != "sqlite":
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("ANALYZE sqlite_master")  # makes the table of statistics
        cursor.execute("DELETE FROM sqlite_stat1")
        cursor.execute("SELECT tbl_name, name FROM sqlite_master WHERE type = 'index'")
        for table, index in cursor.fetchall():
            cursor.execute("SELECT name FROM pragma_table_info(%s)", [table])
            is_large = LARGE_TABLES_HAVE & {name for (name,) in cursor.fetchall()}
            cursor.execute("SELECT name FROM pragma_index_info(%s) ORDER BY seqno", [index])
            columns = [name for (name,) in cursor.fetchall()]
            if is_large and columns[0] in COARSE:
                row = [table, index, _statistics(columns)]
                cursor.execute("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", row)
        cursor.execute("ANALYZE sqlite_master")  # loads them


def _statistics(columns: list[str]) -> str:
    """The table's rows, then the rows left by each longer start of the index."""
    left = [ROWS]
    for column in columns:
        left.append(max(left[-1] // COARSE.get(column, ROWS), 1))
    return " ".join(map(str, left))
