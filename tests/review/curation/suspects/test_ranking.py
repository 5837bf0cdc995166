import pytest

from review.curation.proposals.models import Proposal
from review.curation.suspects import views
from review.curation.suspects.models import SuspectRanking
from review.ledger.verdicts.models import Verdict
from tests.making import change, choice_row, command, decide, row, run_jobs
from tests.review.curation.proposals.making import run_of

pytestmark = pytest.mark.django_db


def runs_of(make, **answers):
    """Three runs, which also answer some sound tasks rightly."""
    sound = [choice_row(f"sound{n}", "B") for n in range(12)]
    return [
        run_of(*sound, *(make(task_id, given[at]) for task_id, given in answers.items()))
        for at in range(3)
    ]


def suspects():
    return {task["task_id"]: task for task in command("suspects", "quiz")["tasks"]}


def test_agreement_against_the_key_ranks_first_and_empty_answers_do_not_vote():
    runs_of(choice_row, split="ACD", wrong="CCC", slip="BBA", empty=["", "", "B"], most="CCB")
    found = suspects()
    assert next(iter(found)) == "wrong"
    assert set(found) == {"wrong", "split", "most"}
    assert (
        "All 3 runs agree on “C. Saturn”; none gives the key, “B. Jupiter”"
        in found["wrong"]["reason"]
    )
    assert found["split"]["signs"] == ["all_fail"]


def test_it_works_for_free_text_and_refusals_are_no_agreement():
    runs_of(
        row,
        wrong=[
            "Charles Dickens.",
            "That book was written by Charles Dickens in London.",
            "Dickens",
        ],
        split=["Tolstoy", "Mark Twain", "Homer"],
        refused=["I don't know."] * 3,
    )
    found = suspects()
    assert list(found) == ["wrong", "split"]
    assert found["wrong"]["proposal"] == {"kind": "correct_key", "value": {"text": "Dickens"}}


def test_people_and_lint_make_suspects_too(reviewer):
    first, second, _ = runs_of(
        row, alias=["A Lady", "Aunt J", "Jane Austen"], bad=["Jane Austen"] * 3
    )
    assert "bad" not in suspects()
    for run in (first, second):
        decide(reviewer, run, "alias", "correct")
    decide(reviewer, first, "bad", "bad_task")
    change(first.dataset, "sound0", "edit", incorrect_references=["B"])
    found = suspects()
    assert "overturned the metric 2 times" in found["alias"]["reason"]
    assert (found["bad"]["signs"], "lint" in found["sound0"]["signs"]) == (["bad_task"], True)


def test_a_task_that_is_mended_excluded_or_vouched_for_is_suspect_no_more():
    dataset = runs_of(choice_row, mended="CCC", out="CCC", vouched="CCC")[0].dataset
    assert len(suspects()) == 3
    change(dataset, "mended", "correct_key", text="C")
    change(dataset, "out", "set_flag", flag="exclude_from_score", reason="Vague")
    high = {"flag": "source_answer_confidence", "value": "high", "reason": "Checked"}
    change(dataset, "vouched", "set_flag", **high)
    assert suspects() == {}


def test_one_run_alone_makes_no_suspects():
    run_of(choice_row("a", "C"))
    assert suspects() == {}


def test_gathering_takes_the_next_suspects_each_time():
    runs_of(choice_row, wrong="CCC", also="DDD", most="DDB", split="ACD")
    gathered = [command("proposals", "quiz", "--gather", "suspects", "--top", 1) for _ in range(3)]
    assert [done["gathered"] for done in gathered] == [1, 1, 0]
    assert command("approve", "quiz", "--all")["approved"] == []
    made = [(p.task.task_id, p.kind, p.value["text"]) for p in Proposal.objects.order_by("pk")]
    assert made == [("wrong", "correct_key", "C"), ("also", "correct_key", "D")]


def test_a_large_dataset_is_ranked_once_by_the_worker(signed_in, curator, monkeypatch):
    monkeypatch.setattr(views, "AT_ONCE", 0)
    dataset, client = runs_of(choice_row, wrong="CCC")[0].dataset, signed_in(curator)
    url = f"/datasets/{dataset.pk}/suspects/"
    assert client.get(url).context["job"] == client.get(url).context["job"]
    assert not SuspectRanking.objects.exists()
    run_jobs()
    page = client.get(url)
    assert (page.context["job"], "All 3 runs agree" in page.text) == (None, True)
    client.post(f"{url}propose/", {"task": dataset.tasks.get(task_id="wrong").pk})
    assert "In the inbox" in client.get(url).text


def test_answers_that_fail_narrowly_are_a_sign_until_people_reject_them(reviewer):
    runs = runs_of(row, near=["A Lady", "Aunt J", "Jane Austen"], far=["Homer", "Ovid", "Austen"])
    Verdict.objects.filter(task__task_id="near", passed=False).update(p_correct=0.4)
    found = suspects()
    assert (list(found), found["near"]["signs"]) == (["near"], ["near_miss"])
    assert found["near"]["chance"] == pytest.approx(0.4 * 0.4)
    decide(reviewer, runs[0], "near", "incorrect")
    assert suspects() == {}
