import pytest
from django.db import connection

from capbench_site.core import planner
from capbench_site.core.planner import teach_planner
from datasets.tasks.models import Task
from review.ledger.verdicts.models import Verdict
from tests.homes import postgres_pass
from tests.making import choice_row, make_run


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL gathers its own statistics")
def test_a_few_keys_are_looked_up_and_their_run_or_dataset_is_not_walked(db):
    teach_planner()
    keys = list(range(1, 200))
    for rows in (
        Verdict.objects.filter(run=1, pk__in=keys),
        Task.objects.filter(dataset=1, pk__in=keys),
    ):
        plan = rows.values_list("pk").explain()
        assert "(result_id=?)" in plan or "(rowid=?)" in plan


@postgres_pass
def test_postgres_knows_the_size_of_an_import_at_once(db, monkeypatch):
    monkeypatch.setattr(planner, "NOTICEABLE", 10)
    tables = ["datasets_task", "evaluation_result", "evaluation_score", "review_verdict"]
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {', '.join(tables)}")  # whatever earlier tests left is forgotten
        make_run([choice_row(f"t{n}", "B") for n in range(30)])
        cursor.execute("SELECT reltuples FROM pg_class WHERE relname = ANY(%s)", [tables])
        assert cursor.fetchall() == [(30,)] * 4
