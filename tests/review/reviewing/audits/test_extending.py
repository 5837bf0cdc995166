import json
import uuid

import pytest
from django.core.management import CommandError

from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT
from capbench_site.jobs import running
from review.ledger.exports.rows import result_rows
from review.reviewing.audits import drawing
from review.reviewing.audits.extending import extend_audit, plan_extension
from review.reviewing.audits.headline import audited_figures
from review.reviewing.audits.listing import audits_of, descriptions_of
from review.reviewing.audits.models import Audit
from review.reviewing.audits.recomputing import recompute
from review.reviewing.audits.signals import audit_finished
from tests.making import change, command, decide, run_jobs
from tests.review.reviewing.audits.making import audit_of, judge, quiz, truth
from tests.review.reviewing.audits.test_drawing import served

pytestmark = pytest.mark.django_db


def extend(*runs, by):
    return command("audit", *(run.name for run in runs), "--extend", by)["task_ids"]


def test_an_extension_serves_new_tasks_and_every_label_counts(reviewer):
    run = quiz(100)
    first = audit_of(run, size=30)
    judge(reviewer, run, first)
    before, more = audited_figures(run), extend(run, by=40)
    assert len(set(first + more)) == 70
    assert served(run) == more
    waiting = audited_figures(run)
    assert (waiting["estimate"], waiting["finished"]) == (before["estimate"], False)
    judge(reviewer, run, more)
    after = audited_figures(run)
    assert (after["audit"], after["judged"], after["finished"]) == (before["audit"], 70, True)
    assert after["high"] - after["low"] < before["high"] - before["low"]


def test_extending_to_the_end_is_exact_and_then_refused(reviewer):
    runs = quiz(), quiz(shift=1)
    drawn = audit_of(*runs) + extend(runs[0], by=15) + extend(*runs, by=1000)
    assert sorted(drawn) == sorted(truth(runs[0]))
    judge(reviewer, runs[1], drawn)
    assert audited_figures(runs[1])["low"] == audited_figures(runs[1])["high"] == 0.8
    with pytest.raises(CommandError, match="every task that it can"):
        extend(*runs, by=1)


def test_an_unfinished_extension_hides_no_missed_criterion(reviewer):
    run = quiz(100)
    judge(reviewer, run, audit_of(run, size=60, least_accuracy=0.95))
    extend(run, by=1)
    assert audited_figures(run)["criteria"][0]["status"] == "missed"
    assert command("summary", run.name, "--fail-under", 0.1)["gate"]["figure"] == "audited"


def test_a_second_try_at_a_criterion_is_held_to_a_wider_interval(reviewer):
    run = quiz(100)
    judge(reviewer, run, audit_of(run, size=30))
    judge(reviewer, run, extend(run, by=30))
    Audit.objects.update(least_accuracy=audited_figures(run)["low"], token=uuid.uuid4())
    assert audited_figures(run)["criteria"][0]["status"] == "not yet known"


def test_every_audit_follows_from_its_description_and_the_rows(reviewer):
    other, run = quiz(), quiz(45, shift=1)
    judge(reviewer, run, [t for t in audit_of(other, run, least_accuracy=0.3) if t in truth(run)])
    judge(reviewer, run, [t for t in extend(run, by=12) if t in truth(run)][:4])
    audit_of(run, size=5)
    command("audit", run.name, "--withdraw")
    descriptions, rows = json.loads(json.dumps([descriptions_of(run), list(result_rows(run))]))
    figures = [audit["figures"] for audit in audits_of(run)]
    assert [recompute(each, rows) for each in descriptions] == figures
    assert figures[0] is None
    assert figures[1]["last_finished"]


def test_an_extension_that_was_overtaken_is_refused():
    run = quiz()
    audit_of(run)
    planned = plan_extension(audit=Audit.objects.get(), size=5)
    extend(run, by=5)
    with pytest.raises(UserError, match="has changed"):
        extend_audit(extension=planned, by=None)


def test_the_page_extends_once_for_a_double_submit(administrator, signed_in):
    run, client = quiz(), signed_in(administrator)
    judge(administrator, run, audit_of(run))
    form = client.get(f"/runs/{run.pk}/audits/").context["extend_form"].initial
    for _ in range(2):
        client.post(f"/runs/{run.pk}/audits/extend/", form)
    run_jobs()
    assert Audit.objects.get().extensions == [20]


def test_a_withdrawn_audit_stays_listed_and_gives_the_queue_back(administrator, signed_in):
    run, client = quiz(), signed_in(administrator)
    first = audit_of(run, seed=1)
    audit_of(run, seed=2)
    assert "Withdraw it" in client.get(f"/runs/{run.pk}/audits/").text
    client.post(f"/runs/{run.pk}/audits/withdraw/", {"audit": audits_of(run)[0]["id"]})
    run_jobs()
    assert served(run) == first
    assert [bool(audit["withdrawn_at"]) for audit in audits_of(run)] == [True, False]
    command("audit", run.name, "--withdraw")
    assert served(run) == []
    page = client.get(f"/runs/{run.pk}/audits/").text
    assert ("Not audited yet" in page, page.count(">withdrawn<")) == (True, 2)


def test_an_audit_with_any_decision_cannot_be_withdrawn(reviewer):
    run, twin = quiz(), quiz()
    decide(reviewer, twin, audit_of(run)[3], "unsure")
    with pytest.raises(CommandError, match="have begun"):
        command("audit", run.name, "--withdraw")


def test_a_bad_request_is_refused_with_its_reason():
    run, _ = quiz(9), quiz(9, name="other")
    audit_of(run, size=2)
    for arguments, reason in [
        (["--extend", 0], "at least 1"),
        (["--extend", 5, "--size", 5], "does not go with --size"),
        (["--extend", 5, "--least-accuracy", 0], "does not go with --least-accuracy"),
        (["--withdraw", "--dry-run"], "does not go with --dry-run"),
        (["other", "--extend", 5], "other has no audit yet"),
    ]:
        with pytest.raises(CommandError, match=reason):
            command("audit", run.name, *arguments)


def test_an_audit_of_no_tasks_is_refused(reviewer):
    run = quiz(5)
    judge(reviewer, run, truth(run))
    with pytest.raises(CommandError, match="nothing to draw"):
        command("audit", run.name, "--size", 5)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("whole", [False, True])
def test_an_erase_between_the_draw_and_its_save_is_refused_in_words(monkeypatch, whole):
    run, save = quiz(9), drawing._save

    def erase_first(*arguments):
        command("erase", *(["--dataset", "quiz"] if whole else ["--run", run.name]), "--yes")
        return save(*arguments)

    monkeypatch.setattr(drawing, "_save", erase_first)
    with pytest.raises(UserError, match="has been erased"):
        audit_of(run, size=3)
    assert not Audit.objects.exists()


def test_an_audit_says_when_it_finishes_once_for_each_stage(reviewer):
    run, heard = quiz(), []

    def listen(*, audit, runs, **_):
        heard.append((audit.drawn, runs))

    def judged(tasks, decision=None):
        with running.with_follow_ups(SILENT):
            judge(reviewer, run, tasks, decision)
        return len(heard)

    audit_finished.connect(listen)
    drawn = audit_of(run)
    assert [judged(drawn[1:]), judged(drawn[:1]), judged(drawn[:1], "incorrect")] == [0, 1, 1]
    judged(extend(run, by=5))
    last, *rest = extend(run, by=2)
    judged(rest)
    change(run.dataset, last, "set_flag", flag="exclude_from_score", value=True, reason="Stale")
    assert heard == [(20, [run]), (25, [run]), (27, [run])]


@pytest.mark.django_db(transaction=True)
def test_erasing_one_of_two_runs_leaves_the_others_audit_whole(reviewer):
    first, second = quiz(), quiz()
    judge(reviewer, first, audit_of(first, second))
    before = audited_figures(second)
    command("erase", "--run", first.name, "--yes")
    assert audited_figures(second) == before
    assert len(extend(second, by=5)) == 5
    assert command("verify")["problems"] == []
