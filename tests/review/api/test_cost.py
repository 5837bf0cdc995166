from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.making import decide, person
from tests.review.reviewing.audits.making import audit_of, quiz


def test_no_list_asks_more_queries_for_more_rows(api):
    runs = [quiz(8, shift=shift) for shift in (0, 0, 0)]
    dataset, tasks = f"datasets/{runs[0].dataset_id}/", [f"t{n}" for n in range(8)]
    for run in runs:
        audit_of(run, size=2)
    for n, task in enumerate(tasks[:4]):
        decide(person("reviewer", f"reviewer-{n}"), runs[0], task, "correct")
        said = {"task_id": task, "kind": "accept_answer", "value": {"text": "J. A."}}
        api.post("proposals/", dataset=runs[0].dataset_id, **said)
    for n, flag in enumerate(("ambiguous", "time_sensitive")):
        api.outcome(api.post("datasets/", name=f"d{n}", rows=[{"question": "?", "answer": "a"}]))
        api.post(f"{dataset}quality-flags/", task_ids=tasks, flag=flag, reason="why")
        api.outcome(api.post(f"{dataset}draft/publish/"))
    api.post(f"{dataset}quality-flags/", task_ids=tasks, flag="ambiguous", reason="no", clear=True)
    lists = [
        *("datasets/", "runs/", "decisions/", "audits/", "proposals/", "jobs/"),
        *(dataset + part for part in ("tasks/", "versions/", "draft/changes/", "quality-flags/")),
        f"{dataset}versions/2/changes/",
        *(f"runs/{run.pk}/results/" for run in runs[:2]),  # decided, and reused
    ]

    def queries(address, limit):
        with CaptureQueriesContext(connection) as asked:
            api.get(address, limit=limit)
        return len(asked)

    for address in lists:
        assert len(api.all(address)) >= 3, address
        assert queries(address, 1) == queries(address, 100), address
