import pytest

from tests.review.reporting.comparing.making import run_of
from tests.review.reviewing.audits.making import audit_of

pytestmark = pytest.mark.django_db

PAGES = ["", "changes/", "tasks/", "leaderboard/", "memo/", "choose/"]


def test_the_matrix_marks_the_tasks_that_every_run_fails(signed_in, viewer):
    runs = [run_of(marks, marks).pk for marks in ("+---", "+-+?", "+-- ")]
    page = signed_in(viewer).get("/compare/tasks/", {"run": runs, "show": "failed"})
    assert [row["task"].task_id for row in page.context["rows"]] == ["t1"]
    assert [count for _, _, count in page.context["menu"]] == [1, 1, 1, 4]


def test_blind_cases_are_in_no_list_or_slice_below_curator(signed_in, reviewer, curator):
    old, new = run_of("+" * 12, "old"), run_of("-" * 12, "new")
    drawn, runs = audit_of(new, size=3), {"run": [old.pk, new.pk]}
    for person, hidden in ((reviewer, drawn), (curator, [])):
        client = signed_in(person)
        for path in ("changes/", "tasks/"):
            text = client.get(f"/compare/{path}", runs).text
            assert {f"t{n}" for n in range(12) if f"planet t{n}?" not in text} == set(hidden)
        found = client.get("/compare/", runs).context["found"]
        assert sum(line["tasks"] for line in found["slices"]) <= 12 - len(hidden)
        memo = b"".join(client.get("/compare/memo/", runs)).decode()
        assert (f"and {len(hidden)} more" in memo) == bool(hidden)


def test_every_page_copes_with_odd_choices(signed_in, viewer):
    client, urls = signed_in(viewer), [f"/compare/{path}" for path in PAGES]
    assert all("It takes two runs" in client.get(url).text for url in urls)
    old, silent = run_of("+-", "old"), run_of("??", "silent")
    for url in urls:
        odd = {"run": [old.pk, silent.pk], "candidate": "x", "page": 9}
        assert client.get(url, odd).status_code == 200, url
        assert "Compare runs" in client.get(url, {"run": old.pk}).text, url
        assert client.get(url, {"run": [old.pk, "²"]}).status_code == 404, url


def test_no_second_audit_is_offered_while_one_waits(signed_in, administrator):
    old, new = run_of("+" * 12, "old"), run_of("-" * 12, "new")
    client, runs = signed_in(administrator), {"run": [old.pk, new.pk]}
    assert "Plan one" in client.get("/compare/", runs).text
    audit_of(old, new, size=3)
    page = client.get("/compare/", runs).text
    assert ("Plan one" in page, "One is waiting" in page) == (False, True)


def test_a_marked_baseline_comes_first(signed_in, viewer):
    first, second = run_of("+-", "first"), run_of("++", "second")
    page = signed_in(viewer).get("/compare/", {"run": [first.pk, second.pk], "baseline": second.pk})
    assert page.context["found"]["difference"] == -0.5


def test_a_dataset_shows_its_runs_oldest_first(signed_in, viewer):
    run = run_of("+---", "first")
    run_of("????", "silent")
    run_of("+++-", "last")
    page = signed_in(viewer).get(f"/datasets/{run.dataset_id}/runs/")
    marks = page.context["chart"]["marks"]
    assert [(mark["number"], mark["best"]["estimate"]) for mark in marks] == [(1, 0.25), (3, 0.75)]
