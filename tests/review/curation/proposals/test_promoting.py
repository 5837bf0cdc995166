"""From a log's answers to a golden set."""

import pytest

from datasets.tasks.selectors import each_task, find_dataset
from evaluation.runs.models import Run
from review.curation.proposals.models import Proposal
from review.ledger.deciding.recording import undo
from tests.datasets.sheets.test_round_trip import Expert
from tests.making import command, decide, person, run_jobs, verdict, write_jsonl

pytestmark = pytest.mark.django_db

REFUND = "You can ask for a **refund** within 30 days.\n\n1. Open your order.\n2. Choose Return."
ANSWERS = {"refund": f"<think>Hm.</think>{REFUND}", "ship": "We ship to Mars.", "pay": "Cash only."}


@pytest.fixture
def logged(tmp_path):
    def logged(name, answers=ANSWERS):
        before = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Howdy"}]
        rows = [
            {
                "task_id": topic,
                "messages": [*before, {"role": "user", "content": f"How do I {topic}?"}],
                "response": answer,
                "customer": "Acme",
            }
            for topic, answer in answers.items()
        ]
        file = write_jsonl(tmp_path / f"{name}.jsonl", rows)
        flags = ("--dataset", "support", "--logs", "--similarity", "lexical")
        command("import_run", file, "--name", name, *flags)
        return Run.objects.get(name=name)

    return logged


@pytest.fixture
def week(logged, reviewer):
    run = logged("week")
    decide(reviewer, run, "refund", "correct")
    decide(reviewer, run, "ship", "incorrect", better_answer="We ship within the EU.")
    decide(reviewer, run, "pay", "incorrect")
    return run


def answers():
    tasks = each_task(find_dataset("support"))
    return {task.task_id: (task.accepted, task.incorrect_references) for _, task in tasks}


def test_rulings_become_the_golden_set_that_scores_the_next_run_but_not_their_own(week, logged):
    assert command("approve", "support", "--all", "--publish")["held"] == []
    assert answers() == {
        "refund": ((REFUND,), ()),
        "ship": (("We ship within the EU.",), ("We ship to Mars.",)),
        "pay": ((), ("Cash only.",)),
    }
    command("rescore", "week")
    assert command("summary", "week")["pass_rate"] is None
    stood = [(v.value, v.source, v.queue) for v in (verdict(week, name) for name in ANSWERS)]
    assert stood == [(value, "human", "none") for value in ("correct", "incorrect", "incorrect")]
    later = logged("later", {"refund": "No.", "ship": "We ship within the EU", "pay": "By card."})
    assert [verdict(later, name).value for name in ANSWERS] == ["incorrect", "correct", "undecided"]
    assert command("summary", "later")["pass_rate"] == 0.5


def test_a_run_that_gave_nothing_is_scored_once_the_references_are_published(week, logged):
    other = logged("other", {"ship": "We ship within the EU"})
    (effect,) = [
        p["effect"]
        for p in command("proposals", "support")["proposals"]
        if "EU" in p["value"]["text"]
    ]
    assert [(flip["run"], flip["before"], flip["after"]) for flip in effect["flips"]] == [
        ("other", "undecided", "correct")
    ]
    command("approve", "support", "--all", "--publish")
    assert verdict(other, "ship").passed


def test_an_answer_that_people_dispute_is_held_back(week):
    decide(person("reviewer", "bob"), week, "refund", "incorrect")
    done = command("approve", "support", "--all", "--publish")
    assert (len(done["held"]), answers()["refund"]) == (2, ((), ()))


def test_undoing_takes_the_proposals_back(logged, reviewer):
    made = decide(reviewer, logged("week"), "ship", "incorrect", better_answer="To the EU.")
    assert Proposal.objects.count() == 2
    undo(decision=made, by=reviewer)
    assert not Proposal.objects.exists()


def test_a_rollback_opens_the_tasks_again(week):
    command("approve", "support", "--all", "--publish")
    command("rollback", "support", 2)
    command("publish", "support")
    assert set(answers().values()) == {((), ())}
    assert verdict(week, "refund").source == "human"


def test_approving_all_leaves_what_came_after_the_page_was_shown(
    logged, reviewer, curator, signed_in
):
    run, client = logged("week"), signed_in(curator)
    decide(reviewer, run, "refund", "correct")
    decide(reviewer, run, "ship", "correct")
    shown = {name: client.get("/inbox/").context[name] for name in ("last", "total")}
    decide(reviewer, run, "pay", "correct")
    client.post("/inbox/approve-all/", shown)
    run_jobs()
    assert [p.state for p in Proposal.objects.order_by("pk")] == ["drafted", "drafted", "open"]


def test_a_sheet_shows_the_chat_gives_a_reference_and_keeps_the_turns_of_a_rewording(
    logged, tmp_path
):
    expert = Expert(logged("week").dataset, tmp_path)
    assert expert.cell(1, "earlier_turns").value == "user: Hello\nassistant: Howdy"
    expert.write(1, reference="Within 30 days")
    expert.write(2, category="delivery")
    expert.write(3, question="How can I pay?")
    *_, new = (tasks := expert.published()).values()
    assert (tasks["refund"].accepted, tasks["ship"].is_open) == (("Within 30 days",), True)
    assert [turn["content"] for turn in new.messages] == ["Hello", "Howdy", "How can I pay?"]
    assert command("summary", "week")["pass_rate"] is not None  # a curator wrote this reference


def test_open_chats_are_found_shown_and_not_linted(logged, curator, signed_in):
    dataset, client = logged("week").dataset, signed_in(curator)
    page = client.get(dataset.get_absolute_url(), {"q": "howdy pay", "kind": "no_reference"})
    ((task, *_),) = page.context["lines"]
    assert all(text in client.get(task.get_absolute_url()).text for text in ("Howdy", "None yet"))
    assert command("lint", "support")["findings"] == []


def test_a_curator_picks_columns_and_a_tolerance(logged, curator, signed_in):
    dataset, client = logged("week").dataset, signed_in(curator)
    assert 'value="customer"' in client.get(f"/datasets/{dataset.pk}/about/").text
    client.post(
        f"/datasets/{dataset.pk}/describe/", {"shown_columns": "customer", "tolerance": "0.7"}
    )
    found = command("describe", "support", "--guidelines", "Be kind.")
    assert (found["shown_columns"], found["tolerance"]) == (["customer"], 0.007)
    assert 'value="0.7"' in client.get(f"/datasets/{dataset.pk}/about/").text


@pytest.mark.django_db(transaction=True)
def test_a_dataset_stays_whole_when_a_log_is_erased_from_its_middle(logged, curator, signed_in):
    dataset, client = logged("first", {"refund": "Soon."}).dataset, signed_in(curator)
    logged("second", {"refund": "Never.", "ship": "To Mars."})
    logged("third", {"pay": "Cash."})
    assert client.get(dataset.get_absolute_url(), {"q": "ship"}).context["page"].total == 1
    command("erase", "--run", "second", "--yes")
    logged("fourth", {"cancel": "No."})
    assert list(answers()) == ["refund", "pay", "cancel"]
    page = client.get(dataset.get_absolute_url(), {"q": "howdy"})
    assert (page.context["page"].total, "conversation (3)" in page.text) == (3, True)
    assert [task["task_id"] for task in command("diff", "support", 1)["tasks"]] == ["pay", "cancel"]
    assert command("verify")["ok"]
