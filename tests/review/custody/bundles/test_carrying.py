"""What a bundle carries to an empty home."""

import gzip

import pytest
from django.core.management import CommandError

from capbench_site.trail.models import TrailEntry
from datasets.tasks.selectors import each_task
from evaluation.runs.models import Run
from evaluation.scores.models import Score
from evaluation.weights.models import AdoptedWeights
from review.ledger.deciding.recording import undo
from review.ledger.decisions.models import Decision
from review.ledger.scorecards.cards import set_scorecard
from review.reviewing.teams.policy import set_policy
from tests.homes import sqlite_pass
from tests.making import (
    change,
    choice_row,
    command,
    decide,
    make_dataset,
    make_run,
    person,
    read_jsonl,
    row,
    run_jobs,
    verdict,
    write_jsonl,
)
from tests.review.custody.bundles.making import exported, loaded, repack, verdicts
from tests.review.reviewing.judge.making import block, flagged_run, judge, ruling
from tests.shared import ROOT

pytestmark = pytest.mark.django_db

ROLES, LEXICAL = ("system", "user", "assistant", "user"), ("--similarity", "lexical")
IDS = "own shared elsewhere disputed resolved undone lapsed half out".split()


def answers(text, **others):
    return [row(task_id, others.get(task_id, text)) for task_id in IDS]


@pytest.fixture
def reviewed(reviewer, curator):
    """A baseline, and another run with every kind of decision on it."""
    base = make_run(answers("Dickens", shared="The lady", half=None), "base", similarity="lexical")
    other = make_run(answers("The lady"), "other", similarity="lexical")
    twice = make_run(answers("A woman"), "twice", similarity="lexical")
    set_policy(run=twice, reviews=2, by=None)
    decide(reviewer, twice, "half", "correct")
    decide(reviewer, base, "own", "incorrect", critical=True, note="a private note")
    for task_id in ("shared", "elsewhere", "disputed", "resolved", "lapsed"):
        decide(reviewer, other, task_id, "correct")
    decide(curator, other, "disputed", "incorrect")
    decide(curator, other, "resolved", "incorrect", resolve=True)
    undo(decision=decide(reviewer, other, "undone", "correct"), by=reviewer)
    change(base.dataset, "lapsed", "correct_key", text="Mary Shelley")
    change(base.dataset, "out", "set_flag", flag="exclude_from_score", value=True, reason="Stale")
    run_jobs()
    return Run.objects.get(name="base")


def test_the_baseline_and_later_runs_get_the_verdicts_that_the_server_gives(reviewed, tmp_path):
    copy = loaded(exported(reviewed, tmp_path))
    assert copy.scoring.version.fingerprint == reviewed.scoring.version.fingerprint
    assert [s for _, s in each_task(copy.dataset)] == [s for _, s in each_task(reviewed.dataset)]
    assert verdicts(copy) == verdicts(reviewed)
    assert verdict(copy, "own").origin.at == verdict(reviewed, "own").origin.at
    for text, reused in (("The lady", ["shared", "elsewhere", "resolved"]), ("A woman", ["half"])):
        there, here = (
            verdicts(make_run(answers(text), dataset=name, similarity="lexical"))
            for name in ("quiz", "copy")
        )
        assert here == there
        assert [task_id for task_id, _, source, *_ in here if source == "reused"] == reused


def test_a_loaded_bundle_can_be_bundled_again_and_looked_at(reviewed, tmp_path, signed_in, curator):
    first = exported(reviewed, tmp_path)
    assert b"private note" not in gzip.decompress(first.read_bytes())
    again = loaded(exported(loaded(first), tmp_path), name="again")
    assert verdicts(again) == verdicts(reviewed)
    assert [run.name for run in Run.ready.filter(dataset=again.dataset)] == ["again"]
    reused = verdict(again, "shared")
    page = signed_in(curator).get(reused.result.get_absolute_url()).text
    assert "the same answer in <bdi>other (bundle" in page
    assert f'href="{reused.origin.result.get_absolute_url()}"' not in page


def test_a_second_load_adds_nothing_and_a_taken_name_is_refused(reviewed, tmp_path):
    path = exported(reviewed, tmp_path)
    with pytest.raises(CommandError, match="dataset called 'quiz' and a run called 'base'"):
        command("import_bundle", path)
    loaded(path)
    before = [model.objects.count() for model in (Run, Score, Decision, TrailEntry)]
    assert not command("import_bundle", path, "--dataset", "copy", "--name", "copy")["added"]
    assert [model.objects.count() for model in (Run, Score, Decision, TrailEntry)] == before


def test_only_a_judges_rulings_that_stood_come_along(llm, tmp_path):
    llm.answer = lambda request: ruling(confidence=0.99 if block(request)[-1] == "0" else 0.5)
    run = flagged_run(2)
    judge(run, "--policy", "confident")
    copy = loaded(exported(run, tmp_path))
    assert verdicts(copy) == verdicts(run)
    assert [source for _, _, source, *_ in verdicts(copy)] == ["judge", "metric"]
    judge(copy, model="another")
    assert [source for _, _, source, *_ in verdicts(copy)] == ["metric", "metric"]


def test_new_runs_are_scored_as_the_baseline_was(llm, tmp_path):
    rows = [row("t0", "Jane Austen wrote it"), row("t1", "Dickens")]
    weights = {"refit": {"bias": -1.5, "weights": {}}}
    AdoptedWeights.objects.create(dataset=make_dataset(rows), weights=weights)
    base = make_run(rows, "base", similarity="lexical", threshold=0.9)
    loaded(exported(base, tmp_path))
    file = write_jsonl(tmp_path / "answers.jsonl", rows)
    command("import_run", file, "--name", "new", "--dataset", "copy")
    command("run_model", "copy", "--name", "asked", "--model", "m")
    command("import_run", file, "--name", "lenient", "--dataset", "copy", "--threshold", 0.1)
    configs = dict(Run.ready.values_list("name", "scoring__config"))
    assert configs["new"] == configs["asked"] == configs["base"]
    assert configs["lenient"] == {**configs["base"], "threshold": 0.1, "weights": weights}


def test_another_releases_scores_are_warned_of_and_can_be_made_again(tmp_path, capsys):
    def as_an_older_release(records):
        records[0]["release"] = "0.0.1"
        records[1]["baseline"]["score"]["score"] = 0.5

    path = exported(make_run([choice_row("t0", "B")]), tmp_path)
    repack(path, as_an_older_release)
    assert verdict(loaded(path), "t0").score_value == 0.5
    assert "from CapBench 0.0.1" in capsys.readouterr().err
    assert verdict(loaded(path, "--rescore"), "t0").score_value == 1


def test_a_pinned_run_is_bundled_with_its_own_version_unless_exclusions_moved(tmp_path):
    run = make_run([choice_row("t0", "B"), choice_row("t1", "B")])
    change(run.dataset, "t0", "correct_key", text="A")
    command("rescore", run.name, "--version", 1)
    assert verdicts(loaded(exported(run, tmp_path))) == verdicts(run)
    change(run.dataset, "t1", "set_flag", flag="exclude_from_score", value=True, reason="Stale")
    with pytest.raises(CommandError, match="version 3 excludes other tasks"):
        exported(run, tmp_path)


@sqlite_pass
def test_a_pipeline_goes_from_the_servers_download_to_an_exit_status(reviewed, signed_in, home):
    address = f"/runs/{reviewed.pk}/bundle/"
    assert signed_in(person("curator", "second")).get(f"{address}download/").status_code == 403
    browser = signed_in(person("administrator"))
    assert "capbench import_bundle base.bundle" in browser.get(address).text
    downloaded = b"".join(browser.get(f"{address}download/").streaming_content)
    assert downloaded == exported(reviewed, home.path).read_bytes()

    found, there = home.run("import_bundle", "base.bundle"), command("summary", "base")
    assert found["fingerprint"] == reviewed.scoring.version.fingerprint
    same = ("results", "excluded", "unscored", "mean_score", "adjudicated_rate", "verdict_sources")
    assert [found[name] for name in same] == [there[name] for name in same]
    assert home.attempt("verify")[0] == 0
    # Its references are those from before the curators' changes, and it names no dataset.
    write_jsonl(home.path / "new.jsonl", answers("Dickens"))
    status, out, _ = home.attempt("import_run", "new.jsonl", "--name", "new", "--fail-under", "1%")
    assert (status, out.splitlines()[0]) == (1, "new, on quiz version 2")
    assert "the adjudicated rate is 0.0%, under the floor of 1%" in out


def test_a_log_travels_with_its_chats_passages_and_decisions(reviewer, tmp_path):
    def log(name, dataset, passage):
        chat = [{"role": role, "content": f"{role} {n}"} for n, role in enumerate(ROLES)]
        rows = [{"task_id": "c1", "messages": chat, "contexts": [passage], "response": "Twelve."}]
        file = write_jsonl(tmp_path / f"{name}.jsonl", rows)
        command("import_run", file, "--name", name, "--dataset", dataset, "--logs", *LEXICAL)
        return Run.objects.get(name=name)

    def row_of(run):
        command("export", run.name, "--out", tmp_path / "rows.jsonl")
        (found,) = read_jsonl(tmp_path / "rows.jsonl")
        return {name: found[name] for name in ("messages", "contexts", "verdict", "metrics")}

    week = log("week", "help", "There are twelve teams.")
    decide(reviewer, week, "c1", "correct")
    set_scorecard(dataset=week.dataset, aspects=[{"name": "polite", "kind": "yes_no"}], by=None)
    assert row_of(loaded(exported(week, tmp_path))) == row_of(week)
    assert command("scorecard", "copy")["aspects"] == command("scorecard", "help")["aspects"]
    assert row_of(log("same", "copy", "There are twelve teams."))["verdict"] == "correct"
    assert row_of(log("other", "copy", "There are ten teams."))["verdict"] == "undecided"
    assert command("verify")["ok"]


def test_a_bundle_of_the_first_release_loads(tmp_path):
    found = command("import_bundle", ROOT / "tests/stored_home/0.1.0/chatty.bundle")
    assert (found["results"], found["verdict_sources"]["human"]) == (25, 1)
    assert command("verify")["ok"]
