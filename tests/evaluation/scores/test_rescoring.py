import pytest
from django.core.management import CommandError

from capbench_site.core.progress import SILENT, Cancelled, Progress
from capbench_site.jobs import running
from evaluation.scores import rescoring
from evaluation.scores.models import Score, Scoring
from evaluation.scores.scorers import new_config
from evaluation.scores.selectors import scores_under
from tests.making import change, choice_row, command, decide, make_run, row, verdict

pytestmark = pytest.mark.django_db

WORDY = "That novel was written by Jane Austen in the early nineteenth century."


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
