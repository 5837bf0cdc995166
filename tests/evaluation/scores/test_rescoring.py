import pytest
from django.core.management import CommandError

from capbench_site.core.progress import SILENT, Cancelled, Progress
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from evaluation.scores import preparing, rescoring
from evaluation.scores.models import Score, Scoring
from evaluation.scores.scorers import new_config
from evaluation.scores.selectors import scores_under
from evaluation.scoring import ScoringError
from tests.making import change, choice_row, command, decide, make_run, row, run_jobs, verdict

pytestmark = pytest.mark.django_db

WORDY = "That novel was written by Jane Austen in the early nineteenth century."


@pytest.fixture(autouse=True)
def by_words(monkeypatch):
    monkeypatch.setenv("CAPBENCH_SIMILARITY", "lexical")


class StopsAt(Progress):
    def __init__(self, stage):
        super().__init__()
        self.stop_at = stage

    def show(self, *, new_stage):
        if self.label.startswith(self.stop_at) and self.done:
            raise Cancelled


def test_another_profile_keeps_the_old_scores_and_every_decision(reviewer):
    run = make_run([row("a", WORDY), row("b", WORDY)], name="r")
    first = run.scoring
    decide(reviewer, run, "a", "correct")
    again = command("rescore", "r", "--profile", "short_answer_qa")
    assert (again["pass_rate"], again["adjudicated_rate"]) == (0.0, 0.5)
    old = scores_under(first, list(run.results.values_list("pk", flat=True)))
    assert [(score.profile, score.passed) for score in old.values()] == [
        ("calibrated_qa", True)
    ] * 2
    assert command("rescore", "r", "--threshold", "0.1")["pass_rate"] == 1.0


def test_the_same_settings_again_score_nothing():
    make_run([choice_row("a", "B")], name="r")
    command("rescore", "r")
    assert Scoring.objects.count() == 1


def test_a_new_version_scores_only_the_results_that_it_affects():
    run = make_run([choice_row("a", "B"), choice_row("b", "C")])
    first = run.scoring
    change(run.dataset, "b", "correct_key", text="C")
    run.refresh_from_db()
    keys = list(run.results.order_by("position").values_list("pk", flat=True))
    assert run.scoring.scores.count() == 1
    assert [scores_under(run.scoring, keys)[pk].passed for pk in keys] == [True, True]
    assert [scores_under(first, keys)[pk].passed for pk in keys] == [True, False]


def test_a_run_scored_against_an_old_version_stays_there_but_exclusions_reach_it():
    run = make_run([choice_row("a", "B"), choice_row("b", "C"), choice_row("c", "A")], name="r")
    change(run.dataset, "b", "correct_key", text="C")
    assert command("rescore", "r", "--version", 1)["pass_rate"] == pytest.approx(1 / 3)
    change(run.dataset, "c", "set_flag", flag="exclude_from_score", reason="Broken")
    summary = command("summary", "r")
    assert (summary["version"], summary["excluded"], summary["pass_rate"]) == (1, 1, 0.5)
    assert command("rescore", "r")["pass_rate"] == 1.0
    with pytest.raises(CommandError, match="no version 9"):
        command("rescore", "r", "--version", 9)


def test_a_stopped_scoring_changes_nothing_and_resumes_without_repeating(monkeypatch):
    monkeypatch.setattr(rescoring, "SHARE_SIZE", 2)
    run = make_run([row(str(n), WORDY) for n in range(5)], name="r")
    config = new_config(profile="short_answer_qa")
    with pytest.raises(Cancelled):
        rescoring.score_run(run=run, config=config, by=None, progress=StopsAt("Scoring"))
    early = set(Score.objects.filter(profile="short_answer_qa").values_list("pk", flat=True))
    assert (len(early), command("summary", "r")["pass_rate"]) == (2, 1.0)
    scoring = rescoring.score_run(run=run, config=config, by=None)
    assert early < set(scoring.scores.values_list("pk", flat=True))
    assert (scoring.scores.count(), command("summary", "r")["pass_rate"]) == (5, 0.0)


def test_a_stop_while_the_verdicts_move_is_finished_by_the_next_command():
    run = make_run([row("a", WORDY)], name="r")
    config = new_config(profile="short_answer_qa")
    with pytest.raises(Cancelled), running.with_follow_ups(SILENT):
        rescoring.score_run(run=run, config=config, by=None, progress=StopsAt("Queueing"))
    assert command("summary", "r")["profile"] == verdict(run, "a").profile == "short_answer_qa"


def test_a_run_can_be_scored_like_another():
    make_run([row("a", WORDY)], name="model", profile="short_answer_qa", threshold=0.1)
    run = make_run([row("a", WORDY)], name="r")
    command("rescore", "r", "--like", "model", "--threshold", "0.9")
    run.refresh_from_db()
    assert (run.scoring.profile, run.scoring.configuration.threshold) == ("short_answer_qa", 0.9)


def test_a_run_keeps_its_pin_when_the_command_is_stopped_half_way():
    run = make_run([choice_row("a", "C"), choice_row("b", "B")], name="r")
    change(run.dataset, "a", "correct_key", text="C")
    config = run.scoring.configuration
    with pytest.raises(Cancelled):
        rescoring.score_run(run=run, config=config, version=1, by=None, progress=StopsAt("Queue"))
    run_jobs()
    change(run.dataset, "b", "correct_key", text="A")
    run.refresh_from_db()
    assert (run.pinned, run.scoring.version.number) == (True, 1)


def of_the_first_scorer(run):
    config = {name: value for name, value in run.scoring.config.items() if name != "scorer"}
    run.scorings.update(config=config)
    run.refresh_from_db()
    return run


def test_a_run_of_an_older_scorer_is_scored_whole_once_any_of_it_is():
    other = make_run([row("a", WORDY), row("b", WORDY), row("c", WORDY)])
    run = of_the_first_scorer(make_run([row("a", WORDY), row("b", WORDY)]))
    change(other.dataset, "c", "accept_answer", text="A Lady")
    run.refresh_from_db()
    assert (run.scoring.is_outdated, run.scoring.scores.count()) == (True, 0)
    change(other.dataset, "a", "accept_answer", text="A Lady")
    run.refresh_from_db()
    assert (run.scoring.is_outdated, run.scoring.scores.count()) == (False, 2)


def test_a_late_answer_brings_an_older_run_to_todays_scorer():
    run = of_the_first_scorer(make_run([row("a", WORDY), row("b", WORDY)]))
    scoring = rescoring.score_again(run=run, result_pks=[run.results.first().pk], by=None)
    assert (scoring.is_outdated, scoring.scores.count(), scoring.bases) == (False, 2, [])


def test_a_missing_default_model_is_recorded_and_a_named_one_is_refused(monkeypatch, capsys):
    def unavailable(model):
        raise ScoringError(f"{model} is not here.")

    monkeypatch.setattr("evaluation.scoring.entailment.reader.fetch", unavailable)
    run = make_run([row("a", WORDY)], name="r")
    command("rescore", "r", "--meaning", "on")
    run.refresh_from_db()
    assert (run.scoring.config["meaning"], verdict(run, "a").passed) == ("off", True)
    assert run.scoring.config["meaning_missing"] in capsys.readouterr().err
    with pytest.raises(CommandError, match="own/model is not here"):
        command("rescore", "r", "--meaning", "own/model")


def test_a_datasets_tolerance_reaches_its_runs_old_and_new():
    rows = [row("a", "It weighs 203 kg.", "200 kg", "How heavy is it?")]
    run = make_run(rows)
    assert not verdict(run, "a").passed
    command("describe", "quiz", "--tolerance", "0.02")
    assert [verdict(each, "a").passed for each in (run, make_run(rows))] == [True, True]


def test_a_numeric_column_becomes_a_metric_after_the_import():
    run = make_run([row("a", WORDY, ragas="0.25"), row("b", WORDY, ragas="")], name="r")
    with pytest.raises(CommandError, match="These have numbers: ragas"):
        command("rescore", "r", "--metric-column", "raga")
    command("rescore", "r", "--metric-column", "ragas")
    assert [verdict(run, task).score.metrics["ragas"] for task in "ab"] == [0.25, None]


def test_on_a_server_a_large_run_is_shown_before_its_similarity_is_ready(monkeypatch):
    monkeypatch.setattr(preparing, "LEAST_DEFERRED", 2)
    monkeypatch.setattr(running, "in_worker", lambda: True)
    run = make_run([row("a", WORDY), row("b", "Twain")], similarity="onnx")
    first = verdict(run, "a").score
    assert first.metrics["semantic_similarity"] is None
    running.run(Job.objects.get(kind="add_similarity").pk)
    second = verdict(run, "a").score
    assert second.metrics["semantic_similarity"] > 0
    assert (second.passed, second.p_correct) == (first.passed, first.p_correct)
