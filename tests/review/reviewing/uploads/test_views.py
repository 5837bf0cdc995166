import pytest

from evaluation.runs.models import Run
from review.ledger.scorecards.cards import set_scorecard
from tests.datasets.uploads.uploading import Uploading
from tests.making import make_dataset, make_run, row, verdict

ANSWERS = "id,question,answer,prediction\n1,Who wrote Emma?,Jane Austen,Jane Austen\n2,2+2?,4,5\n"


@pytest.fixture
def client(curator, signed_in, monkeypatch):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "lexical")
    return signed_in(curator)


def test_an_uploaded_run_is_scored_under_the_chosen_profile(client):
    going = Uploading(client, "/runs/upload/", {"tiny.csv": ANSWERS})
    page = going.confirm(profile="short_answer_qa", model="m-1", new_dataset="quiz")
    run = Run.ready.get(name="tiny", model="m-1", dataset__name="quiz")
    assert "Imported and scored 2 answers" in page
    assert run.scoring.profile == "short_answer_qa"
    assert [verdict(run, n).value for n in "12"] == ["correct", "incorrect"]


def test_bare_responses_go_into_the_dataset_that_is_chosen(client):
    dataset = make_dataset([row("1", "")])
    going = Uploading(client, "/runs/upload/", {"bare.csv": "id,response\n1,Jane Austen\n"})
    assert "choose that dataset" in going.page.text
    going.choose(dataset=dataset.pk)
    going.confirm()
    assert verdict(dataset.runs.get(), "1").value == "correct"


def test_logs_are_a_choice_in_the_preview(client):
    going = Uploading(client, "/runs/upload/", {"week.csv": "question,response\nRefund?,Yes\n"})
    assert "tick “These are logs”" in going.page.text
    going.choose(logs="on")
    going.confirm(system="bot", date="2026-03-01", tags="live")
    run = Run.ready.get()
    assert (run.logs, run.system, run.tags, run.result_count) == (True, "bot", ["live"], 1)


def test_the_preview_tells_of_a_dataset_that_has_the_questions(client):
    make_dataset([row("1", "", question="Who wrote Emma?")], "books")
    assert (
        "are in the dataset &#x27;books"
        in Uploading(client, "/runs/upload/", {"a.csv": ANSWERS}).page.text
    )


def test_a_name_that_is_taken_fails_the_job_and_can_be_changed(client):
    make_run([row("9", "x")], name="tiny")
    going = Uploading(client, "/runs/upload/", {"tiny.csv": ANSWERS})
    assert "already a run called" in going.confirm()
    going.confirm(name="tiny-2")
    assert Run.ready.get(name="tiny-2").result_count == 2


def test_uploaded_decisions_stand_under_their_reviewers_name(client):
    run = make_run([row("1", "Miss A.")])
    file = {"d.csv": "task_id,decision\n1,correct\n7,correct\n"}
    going = Uploading(client, f"/runs/{run.pk}/decisions/upload/", file)
    assert "has no answer to a task" in going.confirm(reviewer="ada")
    assert verdict(run, "1").source == "metric"
    going.confirm(skip_bad_rows="on")
    assert (verdict(run, "1").value, verdict(run, "1").origin.by.username) == ("correct", "ada")


def test_marks_alone_can_be_uploaded(client):
    run = make_run([row("1", "Miss A.")])
    aspect = {"name": "tone", "kind": "scale", "values": [1, 2, 3], "question": "Is it kind?"}
    set_scorecard(dataset=run.dataset, aspects=[aspect], by=None)
    going = Uploading(client, f"/runs/{run.pk}/decisions/upload/", {"d.csv": "id,Tone\n1,3\n"})
    assert "tone: 3" in going.page.text
    assert "Answers with new marks: 1" in going.confirm()


def test_only_curators_upload(reviewer, signed_in):
    for url in ("/runs/upload/", "/datasets/upload/"):
        assert signed_in(reviewer).get(url).status_code == 403
