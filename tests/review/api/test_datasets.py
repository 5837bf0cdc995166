import json

from django.core.files.uploadedfile import SimpleUploadedFile

from capbench_site.files.models import StoredFile
from tests.making import make_dataset, run_jobs
from tests.review.api.calling import refusal, task_ids


def tasks(count):
    return [
        {"task_id": f"t{n}", "question": f"Who wrote {word}?", "answer": "Austen", "category": word}
        for n, word in zip(range(count), ["Emma", "Persuasion"] * count, strict=False)
    ]


def test_rows_and_a_file_make_the_same_dataset(api):
    rows = [{"task_id": "a", "ask": "Où est Paris?", "answer": "France"}]
    how = {"map": ["input_text=ask"]}
    one = api.outcome(api.post("datasets/", name="rows", rows=rows, **how))
    sheet = SimpleUploadedFile(
        "q.csv", "task_id;ask;answer\na;Où est Paris?;France".encode("cp1252")
    )
    sent = {"name": "file", "file": sheet, "encoding": "cp1252", **how}
    other = api.outcome(api.send("post", "datasets/", sent, form=True).json())
    first, second = (api.get(f"datasets/{each['dataset']}/") for each in (one, other))
    assert (first["name"], first["tasks"], first["version"]) == ("rows", 1, 1)
    assert first["fingerprint"] == second["fingerprint"]
    assert api.all("datasets/", name="file") == [second]
    assert not StoredFile.objects.exists()


def test_a_bad_row_is_named_and_refuses_all_unless_it_is_skipped(api):
    rows = [*tasks(2), {"task_id": "t2", "question": "", "answer": "x"}]
    job = api.ended(api.post("datasets/", name="quiz", rows=rows))
    assert job["state"] == "failed"
    assert "rows.jsonl, row 3" in job["error"]
    assert api.all("datasets/") == []
    assert not StoredFile.objects.exists()
    job = api.ended(api.post("datasets/", name="quiz", rows=rows, skip_bad_rows=True))
    assert "row 3" in " ".join(job["warnings"])
    assert api.all("datasets/")[0]["tasks"] == 2


def test_tasks_are_paged_and_filtered(api):
    address = f"datasets/{make_dataset(tasks(7)).pk}/tasks/"
    assert task_ids(api.all(address, limit=2)) == [f"t{n}" for n in range(7)]
    assert task_ids(api.all(address, limit=1, category="Emma")) == ["t0", "t2", "t4", "t6"]
    assert task_ids(api.all(address, limit=2, q="persua")) == ["t1", "t3", "t5"]
    assert task_ids(api.all(address, task_id="t3")) == ["t3"]
    assert api.all(address, task_id="t3", category="Emma") == []
    assert api.get(address, limit=7)["next"] is None


def test_a_search_that_is_not_ready_says_when_to_come_back(api, monkeypatch):
    monkeypatch.setattr("review.api.resources.tasks.INDEXED_AT_ONCE", 2)
    address = f"datasets/{make_dataset(tasks(3)).pk}/tasks/"
    waiting = api.send("get", address, {"q": "emma"})
    assert (refusal(waiting)[0], waiting["Retry-After"]) == (409, "5")
    run_jobs()
    assert task_ids(api.all(address, q="emma")) == ["t0", "t2"]


def test_changes_count_once_published_and_roll_back(api):
    dataset = f"datasets/{make_dataset(tasks(3)).pk}/"
    new = {"task_id": "new", "question": "Who wrote Ivanhoe?", "answer": "Scott"}
    changes = [
        {"task_id": "t0", "kind": "accept_answer", "value": {"text": "Jane"}},
        {"kind": "add_task", "value": new},
    ]
    assert api.post(f"{dataset}draft/changes/", changes=changes) == {"count": 2}
    seen = api.get(f"{dataset}draft/")["stamp"]
    flag = {"flag": "source_answer_confidence", "value": "low", "reason": "One source."}
    assert api.post(f"{dataset}quality-flags/", task_ids=["t1", "t2"], **flag) == {"count": 2}
    assert api.all(f"{dataset}quality-flags/") == []
    assert refusal(api.send("post", f"{dataset}draft/publish/", {"stamp": seen}))[0] == 409
    for name in ("t2", "new"):
        assert api.send("delete", f"{dataset}draft/?task_id={name}").json() == {"count": 1}
    assert task_ids(api.all(f"{dataset}draft/changes/")) == ["t0", "t1"]

    api.outcome(api.post(f"{dataset}draft/publish/", note="Aliases"))
    assert [v["revised"] for v in api.all(f"{dataset}versions/", limit=1)] == [0, 2]
    assert task_ids(api.all(f"{dataset}versions/2/changes/")) == ["t0", "t1"]
    (flagged,) = api.all(f"{dataset}quality-flags/", flag="low_confidence")
    assert flagged["quality_flags"] == {flag["flag"]: {"value": "low", "reason": "One source."}}
    assert api.get(f"tasks/{flagged['id']}/", version=1)["quality_flags"] == {}
    exported = api.send("get", f"{dataset}versions/2/export/").getvalue().splitlines()
    assert json.loads(exported[0])["references"] == ["Austen", "Jane"]

    api.outcome(api.post(f"{dataset}versions/2/roll-back/"))
    api.outcome(api.post(f"{dataset}draft/publish/"))
    assert api.get(dataset)["fingerprint"] == api.get(f"{dataset}versions/1/")["fingerprint"]


def test_one_bad_change_refuses_them_all(api):
    dataset = f"datasets/{make_dataset(tasks(1)).pk}/"
    good = {"task_id": "t0", "kind": "accept_answer", "value": {"text": "Jane"}}
    for bad, words in [
        ({**good, "task_id": "t9"}, "no task 't9'"),
        ({**good, "value": {"text": " "}}, "empty"),
        ({**good, "kind": "add_fact_variant", "value": {"text": "x", "fact": "one"}}, "whole"),
        ({**good, "value": {"text": ["Jane"]}}, "must be a string"),
        ({**good, "value": {"answer": "Jane"}}, "has no 'answer'"),
        ({**good, "kind": "clear_flag", "value": {"flag": "vague"}}, "one of"),
        (
            {**good, "kind": "set_flag", "value": {"flag": "ambiguous", "value": False}},
            "value must",
        ),
        ({**good, "kind": "edit", "value": {"metadata": {"a\0": 1}}}, "NUL"),
    ]:
        sent = api.send("post", f"{dataset}draft/changes/", {"changes": [good, bad]})
        assert refusal(sent)[0] == 422
        assert words in refusal(sent)[1]
    assert api.get(f"{dataset}draft/")["changes"] == 0


def test_describing_a_dataset_leaves_what_is_not_sent(api):
    dataset = f"datasets/{make_dataset(tasks(1)).pk}/"
    api.patch(dataset, description="Novels")
    assert api.patch(dataset, guidelines="Surnames will do.")["description"] == "Novels"
