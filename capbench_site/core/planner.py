"""Fixed statistics for SQLite's query planner.

With none, it assumes that `run = 3` leaves ten rows, and walks a whole run to find forty keys.
ANALYZE would teach it better, but holds the one write lock for as long as it reads every index.
"""

from django.db import connection, transaction

ROWS = 1_000_000
COARSE = {"run_id": 10, "dataset_id": 10, "scoring_id": 10, "queue": 3}  # distinct values
LARGE_TABLES_HAVE = {"task_id", "result_id"}


def teach_planner() -> None:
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
