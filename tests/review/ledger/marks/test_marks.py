import csv
import json
import random
from collections import defaultdict

import krippendorff
import numpy as np
import pytest
from django.core.management import CommandError

from capbench_site.core.errors import UserError
from capbench_site.trail.problems import Problems
from review.ledger.deciding.recording import undo
from review.ledger.marks.models import Marking
from review.ledger.marks.recording import checked
from review.ledger.marks.summary import scorecard_summary
from review.ledger.scorecards.aspects import aspects_from
from review.ledger.scorecards.cards import card_of, draft_card
from review.ledger.scorecards.models import Scorecard
from review.ledger.scorecards.values import cell_for, value_for
from review.reporting.proof.claims import Claims
from review.reporting.proof.marks import check_marks
from review.statistics.alpha import krippendorffs_alpha
from tests.making import change, command, make_run, person, row
from tests.review.ledger.marks.making import ASPECTS, give_scorecard, mark, marks_on
from tests.shared import shared

ANSWER = "It was Jane Austen."
BY_NAME = {aspect.name: aspect for aspect in aspects_from(ASPECTS)}


def run_of(*rows, **options):
    return make_run(list(rows), similarity="lexical", **options)


@pytest.fixture
def run(db):
    made = run_of(*(row(name, ANSWER) for name in "abc"))
    give_scorecard(made.dataset)
    return made


def test_a_scorecard_comes_back_as_it_was_set_and_only_a_change_is_a_version(db, tmp_path):
    run_of(row("a", ANSWER))
    assert [each["name"] for each in command("scorecard", "quiz")["aspects"]] == ["reasons"]
    (file := tmp_path / "card.json").write_text(json.dumps(ASPECTS), encoding="utf-8-sig")
    for _ in range(2):
        assert command("scorecard", "quiz", "--set", file)["version"] == 1
    assert command("scorecard", "quiz", "--add", "tone")["version"] == 2
    assert command("scorecard", "quiz", "--at", 1)["aspects"] == ASPECTS
    file.write_text('[{"name": "x", "kind": "stars"}]')
    with pytest.raises(CommandError, match=r"card\.json: Aspect 1: `kind` is one of"):
        command("scorecard", "quiz", "--set", file)


@pytest.mark.parametrize(
    ("aspects", "cause"),
    [
        ({"name": "x"}, "is a list"),
        ([{"name": "x", "kind": "scale", "values": ["poor", "good"]}], "are numbers"),
        ([{"name": "x", "kind": "one_of", "values": ["a", "A"]}], "there twice"),
        ([{"name": "x", "kind": "one_of"}], "2 to 30 values"),
        ([{"name": "Decision", "kind": "text"}], "in use"),
        ([{"name": "=cmd", "kind": "text"}], "cannot be a name"),
        ([{"name": "a b", "kind": "text"}, {"name": "A_B", "kind": "text"}], "Two aspects"),
        ([{"name": "x", "kind": "text", "requried": True}], "no field"),
        ([{"name": "reasons", "kind": "text"}], "built-in"),
    ],
)
def test_a_faulty_scorecard_is_refused_with_its_cause(aspects, cause):
    with pytest.raises(UserError, match=cause):
        draft_card(aspects)


@pytest.mark.parametrize(
    ("name", "cell", "value"),
    [
        ("faithfulness", "3.0", 3),
        ("polite", " No ", False),
        ("polite", 1.0, True),
        ("cause", "Retrieval", "retrieval"),
        ("topics", "people, books", ["books", "people"]),
        ("topics", "none", []),
        ("remark", 7, "7"),
        (
            "faults",
            '[{"text": "Jane", "label": "vague"}]',
            [{"start": 7, "end": 11, "label": "vague"}],
        ),
    ],
)
def test_a_cell_is_read_as_its_aspect_means_it_and_written_back(name, cell, value):
    assert value_for(BY_NAME[name], cell, ANSWER) == value
    assert value_for(BY_NAME[name], cell_for(value), ANSWER) == value


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"faithfulness": 5}, "one of 1, 2, 3, 4"),
        ({"faithfulness": True}, "one of 1, 2, 3, 4"),
        ({"topics": "books; films"}, "not ' films'"),
        ({"faults": [{"start": 3, "end": 99, "label": "false"}]}, "19 characters"),
        ({"cause": "retrieval"}, "only of incorrect"),
        ({"style": 1}, "no aspect 'style'"),
    ],
)
def test_a_faulty_mark_is_refused_with_its_cause(given, cause):
    with pytest.raises(UserError, match=cause):
        checked(draft_card(ASPECTS), given, response=ANSWER, ruling="correct")


def test_a_form_needs_the_required_marks_that_are_asked():
    card = draft_card([{**ASPECTS[2], "required": True}])
    for ruling in ("correct", "unsure"):
        assert checked(card, {}, response=ANSWER, ruling=ruling, whole=True) == {"cause": None}
    with pytest.raises(UserError, match="cause needs a mark"):
        checked(card, {}, response=ANSWER, ruling="incorrect", whole=True)


def test_marks_are_undone_with_their_decision_and_the_earlier_ones_stand_again(run, reviewer):
    first = mark(reviewer, run, "a", "incorrect", faithfulness=1, cause="retrieval")
    second = mark(reviewer, run, "a", "correct", faithfulness=4)
    assert marks_on(run, "a") == {("reviewer", "faithfulness"): 4}
    undo(decision=second, by=reviewer)
    assert sorted(marks_on(run, "a").values(), key=str) == [1, "retrieval"]
    undo(decision=first, by=reviewer)
    assert (marks_on(run, "a"), Marking.objects.count()) == ({}, 4)


def test_the_same_marks_again_add_nothing(run, reviewer):
    for _ in range(2):
        mark(reviewer, run, "a", faithfulness=2)
    assert Marking.objects.count() == 1


def test_a_mark_is_reused_only_for_the_same_answer_and_passages(run, reviewer):
    for task in "abc":
        mark(reviewer, run, task, polite=True)
    other = run_of(row("a", ANSWER), row("b", "Austen"), row("c", ANSWER, contexts=["A passage."]))
    assert [len(marks_on(other, task)) for task in "abc"] == [1, 0, 0]


def test_each_result_counts_once_and_a_judge_is_no_person(run, reviewer, curator):
    mark(reviewer, run, "a", faithfulness=4, topics=["books", "people"])
    mark(curator, run, "a", faithfulness=2, topics=["books"])
    mark(reviewer, run, "b", faithfulness=1, topics=[])
    mark(None, run, "b", judge="model, prompt 1", faithfulness=4)
    mark(reviewer, run, "c", faithfulness=4)
    change(run.dataset, "c", "set_flag", flag="exclude_from_score", reason="Broken")
    figures = scorecard_summary(run)
    assert [figures["faithfulness"][n] for n in ("mean", "results", "judge_mean")] == [2, 2, 4]
    assert figures["topics"]["shares"] == {"books": 0.5, "people": 0.25}
    assert (figures["polite"]["mean"], figures["polite"]["alpha"]) == (None, None)


def test_a_reworded_aspect_keeps_its_marks_and_another_scale_starts_afresh(run, reviewer):
    mark(reviewer, run, "a", faithfulness=3)
    give_scorecard(run.dataset, [{**ASPECTS[0], "question": "Is it in the passages?"}])
    assert scorecard_summary(run)["faithfulness"]["mean"] == 3
    give_scorecard(run.dataset, [{**ASPECTS[0], "values": list(range(11))}])
    assert scorecard_summary(run)["faithfulness"]["mean"] is None
    assert card_of(run.dataset_id, 1).aspects[0].question == "Supported?"


def test_changing_a_mark_to_match_a_colleagues_does_not_raise_agreement(run, reviewer):
    colleague = person("reviewer", "colleague")
    for task, ours, theirs in (("a", 1, 4), ("b", 2, 2), ("c", 3, 3)):
        mark(colleague, run, task, faithfulness=theirs)
        mark(reviewer, run, task, faithfulness=ours)
    before = scorecard_summary(run)["faithfulness"]
    mark(colleague, run, "a", "correct")
    mark(reviewer, run, "a", "correct", faithfulness=4)
    after = scorecard_summary(run)["faithfulness"]
    assert (after["alpha"], after["mean"]) == (before["alpha"], 3)


@pytest.mark.django_db(transaction=True)
def test_an_erased_runs_marks_go_with_it_but_for_those_on_a_surviving_answer(run, reviewer):
    other = run_of(row("a", ANSWER), name="other")
    mark(reviewer, run, "a", "correct", faithfulness=3, remark="Her address is in it.")
    mark(reviewer, run, "b", faithfulness=1)
    command("erase", "--run", run.name, "--yes")
    assert marks_on(other, "a") == {("reviewer", "faithfulness"): 3}
    assert (Marking.objects.count(), problems_found()) == (1, [])


def problems_found():
    problems = Problems()
    check_marks(Claims(None), problems)
    return problems.listed


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: Marking.objects.update(values={"faithfulness": 4}),
        lambda: Marking.objects.all().delete(),
        lambda: Scorecard.objects.update(aspects=[]),
    ],
)
def test_an_edit_in_the_database_is_found(run, reviewer, tamper):
    mark(reviewer, run, "a", faithfulness=1)
    assert problems_found() == []
    tamper()
    assert len(problems_found()) == 1


def outside_alpha(units, level):
    width = max(map(len, units))
    table = np.array([unit + [np.nan] * (width - len(unit)) for unit in units], dtype=float)
    return krippendorff.alpha(table.T, level_of_measurement=level)


@pytest.mark.parametrize("level", ["nominal", "ordinal"])
def test_alpha_equals_an_outside_librarys(level):
    draw = random.Random(0)
    units = [draw.choices([1, 2, 5, 9], [n, 9, 20, 60 - n], k=n % 4 + 1) for n in range(60)]
    ours = krippendorffs_alpha(units, ordinal=level == "ordinal")
    assert ours == pytest.approx(outside_alpha(units, level))


@pytest.mark.parametrize("aspect", ["faithfulness", "completeness", "appropriateness"])
def test_alpha_equals_an_outside_librarys_on_peoples_ratings(aspect):
    units = defaultdict(list)
    with shared("data/mt-rag/marks/gpt-4o.csv").open(encoding="utf-8") as file:
        for line in csv.DictReader(file):
            units[line["task_id"]] += [int(line[aspect])] if line[aspect] else []
    ours = krippendorffs_alpha(units.values(), ordinal=True)
    assert ours == pytest.approx(outside_alpha(list(units.values()), "ordinal"))
