import csv
import html
import io
import re

import pytest

from tests.making import choice_row, command, decide, make_run, row
from tests.review.reporting.comparing.making import run_of
from tests.review.reporting.comparing.test_command import status
from tests.review.reviewing.audits.making import ANSWERS, audit_of, judge, quiz, truth

pytestmark = pytest.mark.django_db


def polite_twin(count=60):
    rows = [row(f"t{n}", f"{ANSWERS[n % 5]}\n\nHope this helps.") for n in range(count)]
    return make_run(rows, name="polite", similarity="lexical")


def test_reviewing_one_run_neither_fails_nor_flatters_an_equal_one(reviewer):
    old, new = quiz(name="old"), polite_twin()
    judge(reviewer, old, truth(old))
    found = command("compare", "old", "polite")
    assert (found["difference"], found["uneven"]["waiting"]) == (0, 12)
    assert (status("old", "polite"), status("polite", "old")) == (0, 0)
    assert [line["rank"] for line in found["leaderboard"]["runs"]] == [1, 1]
    decide(reviewer, new, "t3", "incorrect")
    assert command("compare", "old", "polite")["regressed_task_ids"] == ["t3"]
    assert status("old", "polite") == 1


def test_a_review_that_only_takes_a_fix_away_fails_no_candidate(reviewer):
    old, _ = run_of("+-++", "old"), run_of("-+++", "new")
    decide(reviewer, old, "t1", "correct")
    gate = command("compare", "old", "new", "--fail-on-regression")["gate"]
    assert "reviewed in one run only" in gate["reason"]


def test_an_audit_that_finds_nothing_worse_fails_no_candidate(reviewer):
    runs = quiz(name="old"), polite_twin()
    drawn = audit_of(*runs, size=20)
    for run in runs:
        judge(reviewer, run, drawn)
    assert command("compare", "old", "polite")["audited"]["estimate"] != 0
    assert (status("old", "polite"), status("polite", "old")) == (0, 0)


def test_an_audits_first_label_does_not_take_the_headline(reviewer):
    runs = run_of("-" * 15 + "+" * 25, "old"), run_of("+" * 40, "new")
    before, first = command("compare", "old", "new"), audit_of(*runs)[0]
    for run, marks in zip(runs, ("-" * 15 + "+" * 25, "+" * 40), strict=True):
        decide(reviewer, run, first, "correct" if marks[int(first[1:])] == "+" else "incorrect")
    after = command("compare", "old", "new")
    assert after["audited"]["judged"] == 1
    assert [after[n] for n in ("conclusion", "leaderboard")] == [
        before[n] for n in ("conclusion", "leaderboard")
    ]


def test_one_answers_difference_is_exact_on_these_tasks_and_noise_on_others(reviewer):
    runs = run_of("+" * 40, "old"), run_of("-" + "+" * 39, "new")
    judge(reviewer, runs[0], audit_of(*runs, size=40), "correct")
    decide(reviewer, runs[1], "t0", "incorrect")
    found = command("compare", "old", "new")
    assert (found["headline"]["low"], found["headline"]["high"]) == (-0.025, -0.025)
    assert not found["headline"]["beyond_noise"]
    assert found["audited"]["population"]["low"] < 0 < found["audited"]["population"]["high"]
    assert "On these 40 tasks, new is worse" in found["conclusion"]
    assert [line["tied"] for line in found["leaderboard"]["runs"]] == [True, True]
    assert (status("old", "new"), status("old", "new", "--beyond-noise")) == (1, 0)


def test_copies_of_a_question_count_as_one_and_other_options_make_another():
    for name, wrong in (("old", 0), ("new", 4)):
        rows = [
            choice_row(f"t{n}", "A" if n < wrong else "B") | {"task_id": f"t{n}-{copy}"}
            for n in range(10)
            for copy in range(3)
        ]
        other = choice_row("t9", "B") | {"choices": ["Io", "Titan"]}
        make_run([*rows, other], name=name)
    found = command("compare", "old", "new")
    assert (found["tasks"], found["questions"], found["regressions"]) == (31, 11, 12)
    assert (found["difference"], found["p_value"]) == pytest.approx((-4 / 11, 0.125))
    assert [line["tied"] for line in found["leaderboard"]["runs"]] == [True, True]


def test_a_trial_run_is_left_off_the_leaderboard_with_a_note(signed_in, viewer):
    runs = [run_of("+" * 40, "a"), run_of("-" * 20 + "+" * 20, "b"), run_of("+++", "trial")]
    board = command("compare", "trial", "a", "b")["leaderboard"]
    assert (board["tasks"], board["left_out"]) == (40, [{"run": "trial", "tasks": 3}])
    page = signed_in(viewer).get("/compare/leaderboard/", {"run": [run.pk for run in runs]})
    assert "most runs have: trial (3)" in page.text


def test_each_list_of_changes_has_its_own_pages_and_its_export(signed_in, viewer, tmp_path):
    runs = run_of("+" * 20 + "--", "old"), run_of("-" * 20 + "++", "new")
    client = signed_in(viewer)
    page = client.get("/compare/changes/", {"run": [run.pk for run in runs]}).text
    (turn,) = re.findall(r'rel="next" href="([^"#]+)', page)
    lists = client.get(f"/compare/changes/{html.unescape(turn)}").context["lists"]
    assert [len(lists[name]["lines"]) for name in ("regressions", "fixes")] == [5, 2]
    link = html.unescape(re.findall(r'href="([^"]+regressions&amp;format=csv)', page)[0])
    rows = list(csv.DictReader(io.StringIO(b"".join(client.get(link)).decode("utf-8-sig"))))
    assert [r["task_id"] for r in rows] == [f"t{n}" for n in range(20)]
    assert (rows[0]["baseline_response"], rows[0]["candidate_verdict"]) == ("B", "incorrect")
    command("compare", "old", "new", "--changes", tmp_path / "changes.jsonl")
    assert len((tmp_path / "changes.jsonl").read_text().splitlines()) == 22
