import random
from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from review.ledger.deciding.recording import undo
from review.ledger.exports.rows import result_rows
from review.ledger.verdicts.blind import hold_blind
from review.ledger.verdicts.models import Verdict
from review.ledger.verdicts.selectors import verdicts_for
from review.reporting.runs.summary import summarise
from review.reviewing.teams.policy import set_policy
from tests.making import (
    change,
    choice_row,
    command,
    decide,
    make_run,
    person,
    row,
    run_jobs,
    verdict,
)

pytestmark = pytest.mark.django_db

NICKNAME = "The lady from Chawton"


def stands(run, task_id="a"):
    found = verdict(run, task_id)
    return found.value, found.source, found.queue


@pytest.fixture
def run():
    return make_run([row("a", NICKNAME), row("b", "Jane Austen")])


def test_the_metric_stands_until_a_person_decides_and_again_after_an_undo(run, reviewer):
    assert stands(run) == ("incorrect", "metric", "open")
    decision = decide(reviewer, run, "a", "correct")
    assert stands(run) == ("correct", "human", "none")
    undo(decision=decision, by=reviewer)
    assert stands(run) == ("incorrect", "metric", "open")


@pytest.mark.parametrize("ruling", ["unsure", "bad_task"])
def test_doubt_goes_to_a_curator_and_changes_no_rate(run, reviewer, curator, ruling):
    decide(reviewer, run, "a", ruling)
    assert stands(run) == ("incorrect", "metric", "escalated")
    assert summarise(run)["adjudicated_rate"] == 0.5
    decide(curator, run, "a", "correct", resolve=True)
    assert stands(run) == ("correct", "human", "none")


def test_disagreement_goes_to_a_curator_whose_resolution_stands_while_it_is_disputed(run, curator):
    one, two = person("reviewer", "one"), person("reviewer", "two")
    decide(one, run, "a", "correct")
    decide(two, run, "a", "incorrect")
    assert stands(run) == ("incorrect", "metric", "escalated")
    decide(curator, run, "a", "correct", resolve=True)
    decide(one, run, "a", "unsure")
    assert stands(run) == ("correct", "human", "none")
    decide(one, run, "a", "incorrect")
    assert stands(run) == ("correct", "human", "escalated")


def test_a_resolution_stands_in_every_run_and_a_contrary_decision_opens_a_dispute(
    run, reviewer, curator
):
    second = make_run([row("a", NICKNAME)])
    decide(curator, run, "a", "incorrect", resolve=True)
    decide(reviewer, second, "a", "correct")
    assert stands(run) == ("incorrect", "human", "escalated")
    assert stands(second) == ("incorrect", "reused", "escalated")
    again = decide(curator, second, "a", "correct", resolve=True)
    assert stands(run) == ("correct", "reused", "none")
    undo(decision=again, by=curator)
    assert stands(second) == ("incorrect", "reused", "escalated")


def test_a_person_s_last_word_on_an_answer_counts_once_in_every_run(run, reviewer):
    second = make_run([row("a", NICKNAME)])
    decide(reviewer, run, "a", "correct")
    decide(reviewer, second, "a", "incorrect")
    assert (stands(run), verdict(run, "a").reviews) == (("incorrect", "reused", "none"), 1)


def test_a_policy_changes_its_own_run_alone_and_reused_answers_too(run, reviewer, curator):
    second = make_run([row("a", NICKNAME), row("b", "Jane Austen")])
    decide(reviewer, second, "a", "correct")
    decide(reviewer, run, "b", "incorrect")
    set_policy(run=second, reviews=2, by=curator)
    run_jobs()
    assert (stands(run), stands(run, "b")) == (
        ("correct", "reused", "none"),
        ("incorrect", "human", "none"),
    )
    assert (stands(second), stands(second, "b")) == (
        ("incorrect", "metric", "open"),
        ("correct", "metric", "open"),
    )
    decide(curator, second, "b", "incorrect")
    assert stands(second, "b") == ("incorrect", "human", "none")


def test_a_decision_stands_for_the_same_answer_in_past_and_future_runs(run, reviewer):
    second = make_run([row("a", "  the lady  from Chawton\n"), row("b", NICKNAME)])
    decision = decide(reviewer, second, "a", "correct")
    third = make_run([row("a", NICKNAME)])
    assert stands(run) == stands(third) == ("correct", "reused", "none")
    assert verdict(third, "a").origin == decision
    assert stands(second, "b") == ("incorrect", "metric", "open")
    undo(decision=decision, by=reviewer)
    assert stands(run) == stands(third) == ("incorrect", "metric", "open")


def test_only_a_unanimous_decision_is_reused(run, reviewer, curator):
    second, third = make_run([row("a", NICKNAME)]), make_run([row("a", NICKNAME)])
    decide(reviewer, run, "a", "correct")
    decide(curator, second, "a", "incorrect")
    assert {stands(each) for each in (run, second, third)} == {("incorrect", "metric", "escalated")}


def test_the_same_answer_waits_while_a_curator_has_its_twin(run, reviewer, curator):
    second = make_run([row("a", NICKNAME)])
    decide(reviewer, run, "a", "unsure")
    assert stands(second) == ("incorrect", "metric", "escalated")
    decide(curator, run, "a", "incorrect", resolve=True, critical=True)
    assert (stands(second), verdict(second, "a").critical) == (
        ("incorrect", "reused", "none"),
        True,
    )


def test_failed_calls_are_not_the_same_answer(reviewer):
    first, second = make_run([row("a", None)]), make_run([row("a", None)])
    decide(reviewer, first, "a", "incorrect")
    assert stands(second)[0] == "unscored"


def test_an_excluded_task_is_out_of_every_run_whatever_was_decided(run, reviewer):
    decide(reviewer, run, "a", "incorrect")
    change(run.dataset, "a", "set_flag", flag="exclude_from_score", reason="Two right answers")
    later = make_run([row("a", "Dickens"), row("b", "Jane Austen")])
    for each in (run, later):
        summary = summarise(each)
        assert (summary["excluded"], summary["pass_rate"], summary["adjudicated_rate"]) == (1, 1, 1)
        assert stands(each)[::2] == ("excluded", "none")
    change(run.dataset, "a", "clear_flag", flag="exclude_from_score")
    assert stands(run) == ("incorrect", "human", "none")


@pytest.mark.parametrize(
    ("response", "ruling", "kind", "text", "lapses"),
    [
        (NICKNAME, "correct", "correct_key", "Mary Shelley", True),
        (NICKNAME, "correct", "accept_answer", "Miss Austen", False),
        (NICKNAME, "correct", "known_wrong", NICKNAME, True),
        (NICKNAME, "correct", "known_wrong", "Dickens", False),
        ("Charles Dickens", "incorrect", "correct_key", "Mary Shelley", True),
        ("Charles Dickens", "incorrect", "accept_answer", "Dickens", True),
        ("Charles Dickens", "incorrect", "accept_answer", "Miss Austen", False),
        ("Charles Dickens", "incorrect", "known_wrong", "Charles Dickens", False),
    ],
)
def test_a_decision_lapses_when_a_change_could_alter_it(
    reviewer, response, ruling, kind, text, lapses
):
    first, second = make_run([row("a", response)]), make_run([row("a", response)])
    decide(reviewer, first, "a", ruling)
    change(first.dataset, "a", kind, text=text)
    expected = ("metric", "metric") if lapses else ("human", "reused")
    assert (stands(first)[1], stands(second)[1]) == expected


def test_a_lapsed_decision_is_served_again_though_the_metric_has_no_doubt(reviewer, curator):
    run = make_run([choice_row("a", "C")])
    decide(reviewer, run, "a", "incorrect")
    change(run.dataset, "a", "correct_key", text="C")
    assert (stands(run), verdict(run, "a").flags) == (("correct", "metric", "open"), "")
    decide(curator, run, "a", "correct")
    assert stands(run) == ("correct", "human", "none")


def test_a_corrected_key_ends_the_dispute_that_blamed_it_and_its_reverse_revives_it(reviewer):
    run = make_run([choice_row("a", "C")])
    decide(reviewer, run, "a", "bad_task")
    change(run.dataset, "a", "correct_key", text="C")
    assert stands(run) == ("correct", "metric", "open")
    change(run.dataset, "a", "correct_key", text="B")
    assert stands(run) == ("incorrect", "metric", "escalated")


def test_a_decision_made_on_a_screen_from_before_the_key_changed_does_not_stand(reviewer):
    run = make_run([choice_row("a", "C")])
    change(run.dataset, "a", "correct_key", text="C")
    decide(reviewer, run, "a", "incorrect", version=1)
    assert stands(run)[:2] == ("correct", "metric")


def test_a_blind_case_and_its_twins_are_hidden_and_served_first(run, reviewer, curator):
    twin = make_run([row("b", "Jane Austen")])
    hold_blind(dataset_pk=run.dataset_id, results=[verdict(run, "b").result], holder="check:1")
    assert Verdict.objects.filter(queue="open").order_by("rank")[0] == verdict(run, "b")
    assert list(verdicts_for(reviewer)) == [verdict(run, "a")]
    assert verdicts_for(curator).count() == 3
    decision = decide(reviewer, run, "b", "correct")
    assert (decision.blind, verdict(twin, "b").blind) == (True, False)
    undo(decision=decision, by=reviewer)
    assert (verdicts_for(reviewer).count(), stands(run, "b")[2]) == (1, "open")


def test_publishing_a_flag_costs_few_queries_a_run_and_reaches_every_row(reviewer):
    def queries(task_id):
        with CaptureQueriesContext(connection) as made:
            change(first.dataset, task_id, "set_flag", flag="ambiguous", reason="Two readings")
        return len(made)

    rows = [choice_row("a", "C"), choice_row("b", "B")]
    first = make_run(rows)
    decide(reviewer, first, "a", "correct")
    alone = queries("b")
    others = [make_run(rows) for _ in range(3)]
    assert queries("a") - alone <= 12 * len(others)
    for each in (first, *others):
        found = next(result_rows(each))
        assert (found["verdict"], [*found["metadata"]["quality_flags"]]) == (
            "correct",
            ["ambiguous"],
        )
    assert (command("summary", first.name)["version"], command("verify")["ok"]) == (3, True)


def test_the_tallies_equal_a_recount_after_any_history(reviewer, curator):
    chance = random.Random(7)
    ids = [str(n) for n in range(8)]
    runs = [
        make_run([choice_row(n, chance.choice(["A", "B", None])) for n in ids]) for _ in range(3)
    ]
    for _ in range(40):
        run, task_id = chance.choice(runs), chance.choice(ids)
        if chance.random() < 0.1:
            change(run.dataset, task_id, "set_flag", flag="exclude_from_score", reason=str(_))
        else:
            ruling = chance.choice(["correct", "incorrect", "unsure"])
            decide(chance.choice([reviewer, curator]), run, task_id, ruling)
    for run in runs:
        verdicts = list(Verdict.objects.filter(run=run))
        values, summary = Counter(v.value for v in verdicts), summarise(run)
        assert (summary["excluded"], summary["unscored"]) == (
            values["excluded"],
            values["unscored"],
        )
        assert summary["adjudicated_rate"] == values["correct"] / (
            values["correct"] + values["incorrect"]
        )
        assert summary["queued"] == sum(v.queue == "open" for v in verdicts)
