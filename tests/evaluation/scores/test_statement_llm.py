import pytest

from capbench_site.core.errors import UserError
from capbench_site.core.progress import Cancelled
from evaluation.runs.models import Run
from evaluation.scores.rescoring import score_run
from evaluation.scores.scorers import changed_config, new_config
from evaluation.scores.statement_llm import llm_for
from tests.evaluation.llm.test_runner import Cancelling
from tests.evaluation.scoring.test_statements import marked
from tests.llm_server import error, hang, llm, say  # noqa: F401
from tests.making import make_run, row, verdict

# ruff: noqa: F811
pytestmark = pytest.mark.django_db
SETTINGS = {"profile": "answer_correctness", "similarity": "lexical", "llm_model": "marker"}
ROWS = [row(f"t{n}", f"A lady, {n}") for n in range(6)]


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr("evaluation.scores.statement_llm.cache_dir", lambda: tmp_path)


def test_a_stored_run_records_its_model_and_pays_for_each_reply_once(llm):
    llm.answer = say(marked("TP", "FP", "FN"), delay=0.2)
    twin = row("twin", ROWS[0]["response"], question=ROWS[0]["input_text"])
    run = make_run([*ROWS, twin], **SETTINGS)
    assert (
        run.scoring.config["llm_model"] == verdict(run, "t0").score.explanation["llm"] == "marker"
    )
    assert llm.most_at_once > 1
    config = changed_config(run.scoring.configuration, statement_f1_weight=1.0)
    score_run(run=run, config=config, by=None)
    assert verdict(run, "t0").score_value == 0.5
    assert len(llm.requests) == len(ROWS)


@pytest.mark.parametrize("reply", ["No.", say(marked("TP"), "length"), error(413)])
def test_a_row_with_no_usable_reply_is_unscored(llm, reply):
    llm.answer = reply
    assert verdict(make_run(ROWS[:1], **SETTINGS), "t0").value == "unscored"


def test_an_outage_stops_the_scoring_and_repeating_it_goes_on(llm):
    llm.answer = lambda request: error(500) if "lady, 5" in request.prompt else marked("TP")
    with pytest.raises(UserError, match="did not reply"):
        make_run(ROWS, name="r", **SETTINGS)
    llm.answer = marked("TP")
    assert verdict(make_run(ROWS, name="r", **SETTINGS), "t5").value == "correct"
    assert len(llm.answered) == len(ROWS)


def test_the_profile_is_refused_at_once_without_a_model():
    named = [row("t", "No", metadata={"scoring_profile": "answer_correctness"})]
    for rows, profile in ((ROWS, "answer_correctness"), (named, None)):
        with pytest.raises(UserError, match="--llm-model"):
            make_run(rows, profile=profile, similarity="lexical")
    assert not Run.objects.exists()


def test_marking_stops_at_the_token_limit_and_goes_on_from_there(llm, monkeypatch):
    llm.answer = say(marked("TP"))
    llm.answer.body["usage"]["completion_tokens"] = 2000
    monkeypatch.setenv("CAPBENCH_TOKEN_LIMIT", "7000")
    with pytest.raises(UserError, match="limit of 7,000 tokens"):
        make_run(ROWS, name="r", **SETTINGS)
    assert len(llm.requests) == 3
    assert verdict(make_run(ROWS, name="r", **SETTINGS), "t5").value == "correct"
    assert len(llm.requests) == len(ROWS)


def test_a_cancel_does_not_wait_for_a_model_that_hangs(llm, monkeypatch):
    monkeypatch.setattr("evaluation.llm.runner.GRACE_ON_CANCEL", 0)
    llm.answer = hang()
    with pytest.raises(Cancelled):
        llm_for(new_config(**SETTINGS), Cancelling())("Mark this.")
