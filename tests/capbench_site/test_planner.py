import pytest
from django.db import connection

from capbench_site.core.planner import teach_planner
from datasets.tasks.models import Task
from review.ledger.verdicts.models import Verdict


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
