import json

import numpy as np
import openpyxl
import pytest

from review.ledger.exports.rows import result_rows
from review.ledger.marks.recording import Marks, record_marks
from review.ledger.scorecards.aspects import Aspect
from review.ledger.scorecards.cards import card_of
from review.reporting.reports.reading import differences
from review.reporting.runs.wording import describe
from review.reviewing.audits.aspects import Marked, audited_aspect
from review.reviewing.audits.design import SURE, Frame, draw
from review.reviewing.audits.listing import descriptions_of
from review.reviewing.audits.recomputing import recompute_scorecard
from tests.making import command, make_run, row
from tests.review.ledger.marks.making import give_scorecard, mark, marks_on
from tests.review.reporting.comparing.test_command import status
from tests.review.reviewing.audits.making import ANSWERS, audit_of, judge, quiz, truth
from tests.review.reviewing.audits.test_logs import gate

SCALE = Aspect("quality", "How good?", "scale", (1, 2, 3, 4))


def quality(task):
    return 1 + int(task[1:]) % 4


def mark_all(by, run, tasks, judge="", **values):
    results = dict(run.results.values_list("task__task_id", "pk"))
    entries = [Marks(results[t], {name: of(t) for name, of in values.items()}) for t in tasks]
    record_marks(
        run=run, card=card_of(run.dataset_id), entries=entries, by=by, judge=judge, actor=by
    )


def aspect(run, name="faithfulness"):
    return command("summary", run.name)["scorecard"][name]


@pytest.fixture
def run(db):
    run = quiz(80, "run")
    give_scorecard(run.dataset)
    return run


def test_an_aspect_is_estimated_from_its_own_finished_start_with_no_decision(run, reviewer):
    drawn = audit_of(run, size=40)
    mark_all(reviewer, run, drawn[1:], faithfulness=quality)
    assert (aspect(run)["results"], aspect(run)["audited"]) == (39, None)
    assert gate(run, "--figure", "faithfulness")["status"] == 3
    mark_all(reviewer, run, drawn[:1], faithfulness=quality)
    found = aspect(run)["audited"]
    assert (found["judged"], found["finished"], aspect(run, "polite")["audited"]) == (
        40,
        True,
        None,
    )
    assert 2 < found["low"] < 2.5 < found["high"] < 3
    picked = [task for task in truth(run) if task not in drawn and quality(task) == 1]
    mark_all(reviewer, run, picked, faithfulness=quality)
    assert aspect(run)["audited"]["estimate"] == found["estimate"] > aspect(run)["mean"]
    tested = [
        gate(run, "--figure", "Faithfulness", "--fail-under", floor) for floor in ("2", "3.2")
    ]
    assert [(each["status"], each["value"]) for each in tested] == [
        (s, found["estimate"]) for s in (0, 1)
    ]
    mark_all(reviewer, run, truth(run), faithfulness=quality)
    assert [aspect(run)["audited"][end] for end in ("low", "estimate", "high")] == [2.5] * 3


def test_a_judge_helps_only_once_it_has_marked_nearly_everything(run, reviewer):
    drawn = audit_of(run, size=30)
    mark_all(reviewer, run, drawn, faithfulness=quality)
    alone = aspect(run)["audited"]
    mark_all(None, run, drawn, "a judge", faithfulness=quality)
    assert aspect(run)["audited"] == alone
    mark_all(None, run, truth(run), "a judge", faithfulness=quality)
    assert aspect(run)["audited"]["width"] < 0.6 * alone["width"]


@pytest.mark.parametrize("judge", ["too kind", "useless", "inverted"])
def test_a_poor_judge_biases_nothing_and_costs_little(judge):
    chance, size = np.random.default_rng(0), 200
    people = chance.choice(SCALE.values, size, p=[0.1, 0.2, 0.3, 0.4])
    said = {
        "too kind": np.minimum(people + 1, 4),
        "useless": chance.permutation(people),
        "inverted": 5 - people,
    }[judge]
    nobody, found = np.zeros((1, size), bool), []
    one = [[{"aspect": "quality", "value": v, "judge": j} for v in range(5)] for j in (False, True)]
    for seed in range(25):
        (design,) = draw(Frame(~nobody, nobody, np.full((1, size), SURE // 2)), 50, seed)
        own = {at: [one[0][people[at]]] for at in design.sample.tolist()}
        both = {at: [*own.get(at, ()), one[1][said[at]]] for at in range(size)}
        pair = [audited_aspect(SCALE, Marked(design, np.zeros(size, int), m)) for m in (own, both)]
        found.append([[each["estimate"], each["width"]] for each in pair])
    (_, plain), (estimate, width) = np.mean(found, axis=0)
    assert estimate == pytest.approx(people.mean(), abs=0.07)
    assert width < 1.05 * plain


def test_a_cause_is_a_share_of_the_errors_and_all_follows_from_the_rows(run, reviewer, signed_in):
    judge(reviewer, run, ["t2"])  # known, and never marked
    drawn = audit_of(run, size=60)
    judge(reviewer, run, drawn)
    wrong = [task for task in drawn if truth(run)[task] == "incorrect"]
    mark_all(
        reviewer, run, wrong, cause=lambda t: "retrieval" if int(t[1:]) % 20 > 2 else "reasoning"
    )
    mark_all(reviewer, run, drawn, faithfulness=quality, polite=lambda t: t != drawn[0])
    mark_all(None, run, truth(run), "a judge", faithfulness=lambda t: min(4, quality(t) + 1))
    summary = command("summary", run.name)
    shares = summary["scorecard"]["cause"]["audited"]["shares"]
    assert shares["retrieval"]["low"] < 0.75 < shares["retrieval"]["high"]
    assert shares["retrieval"]["estimate"] + shares["reasoning"]["estimate"] == pytest.approx(1)
    descriptions, rows = json.loads(json.dumps([descriptions_of(run), list(result_rows(run))]))
    again = recompute_scorecard(card_of(run.dataset_id).aspects, descriptions, rows)
    assert list(differences(summary["scorecard"], again)) == []
    figure = f"{summary['scorecard']['faithfulness']['audited']['estimate']:.2f}"
    assert f"audited: {figure}" in describe(summary)
    assert f">{figure}<" in signed_in(reviewer).get(f"/runs/{run.pk}/").text


def test_two_runs_are_compared_and_gated_on_an_aspect(run, reviewer):
    other = quiz(80, "other", shift=1)
    drawn = audit_of(run, other, size=40)
    mark_all(reviewer, run, drawn[:20], faithfulness=lambda t: 4, topics=lambda t: ["books"])
    mark_all(reviewer, other, drawn, faithfulness=quality, topics=lambda t: [])
    assert status("run", "other", "--figure", "faithfulness") == 3
    mark_all(reviewer, run, drawn, faithfulness=lambda t: 4)
    found = command("compare", "run", "other")["scorecard"]
    assert found["faithfulness"]["difference"] == pytest.approx(
        np.mean([quality(t) - 4 for t in drawn])
    )
    assert found["faithfulness"]["audited"]["low"] < -1.5 < found["faithfulness"]["audited"]["high"]
    assert (found["topics: books"]["difference"], found["topics: books"]["tasks"]) == (-1, 20)
    assert [
        status("run", "other", "--figure", "faithfulness", "--margin", m) for m in (0.5, 2)
    ] == [1, 0]


def test_an_imported_score_is_set_against_peoples_marks(reviewer, signed_in):
    rows = [row(f"t{n}", ANSWERS[n % 5], ragas=10 * quality(f"t{n}")) for n in range(12)]
    run = make_run(rows, similarity="lexical", metric_columns=("ragas",))
    give_scorecard(run.dataset)
    mark_all(reviewer, run, truth(run), faithfulness=quality)
    assert "<bdi>ragas</bdi> 1.00" in signed_in(reviewer).get(f"/runs/{run.pk}/").text
    assert gate(run, "--figure", "ragas", "--fail-under", "20")["value"] == 25


def test_marks_travel_in_the_blind_sheet(run, reviewer, tmp_path):
    drawn = audit_of(run, size=3)
    mark(reviewer, run, drawn[0], faithfulness=1)
    command("export_sheet", run.name, "--out", path := tmp_path / "sheet.xlsx")
    book = openpyxl.load_workbook(path)
    header, *lines = book["Cases"].rows
    first, second, _ = (dict(zip((c.value for c in header), line, strict=True)) for line in lines)
    assert first["faithfulness"].value is None
    said = {
        "decision": "incorrect",
        "faithfulness": "2",
        "cause": "retrieval",
        "topics": "books; people",
    }
    for name, value in said.items():
        first[name].value = value
    word = second["answer to judge"].value.split()[0]
    second["topics"].value, second["faults"].value = (
        "none",
        json.dumps([{"label": "vague", "text": word}]),
    )
    book.save(path)
    done = command("import_sheet", path, "--run", run.name, "--reviewer", "expert")
    assert (done["decisions"], done["marks"]) == (1, 2)
    assert marks_on(run, drawn[0])["expert", "topics"] == ["books", "people"]
    assert marks_on(run, drawn[1])["expert", "faults"][0]["end"] == len(word)
