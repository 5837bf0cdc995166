from dataclasses import replace

import pytest

from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from datasets.lint.mending import draft_mends
from datasets.lint.reports import findings_of
from datasets.tasks.selectors import each_task
from datasets.versions.drafts import Edit, draft_changes, draft_of, draft_stamp
from datasets.versions.editing import BLANK, replace_task
from datasets.versions.edits import apply
from datasets.versions.publishing import publish
from tests.making import command, make_dataset, row

pytestmark = pytest.mark.django_db
OUT = {"flag": "exclude_from_score", "reason": "Vague"}


def draft(dataset, task_id, kind, **value):
    edit = Edit(dataset.tasks.get(task_id=task_id), kind, value)
    return draft_changes(dataset=dataset, edits=[edit], by=None)


@pytest.mark.parametrize(
    ("facts", "key", "after"),
    [
        ("Sydney", "Canberra", "Canberra"),
        ("sydney<OR>Sidney<AND>capital", "Canberra", "Canberra<AND>capital"),
        ("Sydney", "Sydney, Australia", "Sydney"),
        ("Sydney", "It is the city that was built for the purpose, inland, from 1913", ""),
    ],
)
def test_a_fact_that_only_the_old_key_held_goes_with_it(facts, key, after):
    task = BLANK.edited({"expected_output": "Sydney", "references": ["Sydney"], "facts": facts})
    edited = apply(task, "edit", {"expected_output": key})
    assert (edited.accepted, edited.facts) == ((key,), after)


@pytest.mark.parametrize("half", [0, 1])
def test_either_half_of_a_replacement_takes_the_other_with_it(half, curator, signed_in):
    dataset = make_dataset([row("1", ""), row("2", "")])
    task = dataset.tasks.get(task_id="1")
    new = replace(task.source, task_id="1b", input_text="Who wrote Emma?")
    halves = replace_task(task=task, new=new, reason="Vague", by=None)
    other = draft(dataset, "2", "set_flag", **OUT)
    signed_in(curator).post(f"/datasets/{dataset.pk}/draft/discard/{halves[half].pk}/")
    assert list(draft_of(dataset)) == other


def test_discarding_a_task_spares_a_change_that_was_not_shown(curator, signed_in):
    dataset, client = make_dataset([row("1", "")]), signed_in(curator)
    (first,) = draft(dataset, "1", "set_flag", **OUT)
    shown = client.get(f"/datasets/{dataset.pk}/draft/").context["page"].rows[0].stamp
    draft(dataset, "1", "accept_answer", text="A Lady")
    client.post(f"/datasets/{dataset.pk}/draft/discard/{first.pk}/", {"stamp": shown})
    assert draft_of(dataset).count() == 2


def test_changes_that_cancel_out_leave_the_draft():
    dataset = make_dataset([row("1", "")])
    draft(dataset, "1", "set_flag", **OUT)
    assert draft(dataset, "1", "clear_flag", flag=OUT["flag"]) == []
    draft(dataset, "1", "correct_key", text="Eliot")
    draft(dataset, "1", "correct_key", text="Jane Austen")
    assert command("diff", "quiz")["tasks"] == []


@pytest.mark.parametrize("page", ["draft", "proposals"])
def test_only_the_draft_that_was_confirmed_is_published(page, curator, signed_in):
    dataset, client = make_dataset([row("1", ""), row("2", ""), row("3", "")]), signed_in(curator)
    url = f"/datasets/{dataset.pk}/{page}/publish/"
    draft(dataset, "1", "set_flag", **OUT)
    shown = draft_stamp(dataset)
    assert f'name="stamp" value="{shown}"' in client.get("/inbox/").text
    draft(dataset, "2", "set_flag", **OUT)
    assert "meanwhile" in client.post(url, {"stamp": shown}, follow=True).text
    client.post(url, {"stamp": draft_stamp(dataset)})
    draft(dataset, "3", "set_flag", **OUT)  # before the worker gets to it
    assert "meanwhile" in running.run(Job.objects.get().pk, wait=True).error
    assert dataset.versions.count() == 1


def test_lints_mend_never_excludes_a_questions_last_copy():
    same = [row(name, "", question="Who wrote Emma?") for name in "abc"]
    dataset = make_dataset([*same, *(row(name, "", question="Who is Anne?") for name in "xy")])
    draft(dataset, "a", "set_flag", **OUT)
    draft_mends(dataset=dataset, findings=findings_of(dataset), by=None)
    publish(dataset=dataset, by=None)
    draft_mends(dataset=dataset, findings=findings_of(dataset), by=None)
    publish(dataset=dataset, by=None)
    assert [task.task_id for _, task in each_task(dataset) if not task.excluded] == ["b", "x"]
