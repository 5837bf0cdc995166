from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from capbench_site.core.prepared import MOST_VALUES, prepared
from capbench_site.core.sight import NOTHING, seeing
from evaluation.runs.models import Result, Run
from tests.making import make_run, row


def test_a_prepared_query_is_built_once_and_gives_what_the_plain_one_gives(db):
    run = make_run([row(f"t{i}", f"Answer {i % 2}") for i in range(30)], similarity="lexical")
    built, now = [], timezone.now()

    @prepared
    def results(task_pks, response, before, *, order):
        built.append(order)
        older = Run.objects.filter(pk=OuterRef("run"), created_at__lt=before)
        found = Result.objects.filter(Exists(older), task__in=task_pks, response=response)
        return found.select_related("run").order_by(order)

    tasks = list(run.results.order_by("pk").values_list("task", flat=True))
    calls = [
        (tasks[:3], "Answer 0", now),
        (set(tasks[3:6]), "Answer 1", now),
        (tasks[:3], "Answer 0", now - timedelta(days=1)),
    ]
    found = [results(*values, order="-pk") for values in calls]
    assert (built, list(map(len, found))) == (["-pk"], [2, 2, 0])
    assert found == [list(results.build(*values, order="-pk")) for values in calls]
    assert found[0][0].run.created_at == run.created_at
    assert results(*calls[0], order="pk") == found[0][::-1]
    assert results.count(*calls[0], order="pk") == 2
    assert results([], "Answer 0", now, order="pk") == []
    assert len(tasks) > MOST_VALUES
    assert results.count(tasks, "Answer 0", now, order="pk") == 15
    with seeing(NOTHING):
        assert results(*calls[0], order="pk") == []
