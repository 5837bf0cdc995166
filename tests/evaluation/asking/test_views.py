import json

import pytest
from django.urls import reverse

from capbench_site.jobs.models import Job
from evaluation.asking.models import SavedCandidate
from evaluation.runs.models import Run
from tests.evaluation.asking.quiz import make_quiz, rightly, run_model, tasks
from tests.llm_server import error
from tests.making import command, make_dataset, run_jobs


@pytest.fixture
def client(signed_in, curator):
    return signed_in(curator)


@pytest.fixture
def form(db, llm):
    llm.answer = rightly
    plan = {"dataset": make_quiz().pk, "seed": 0, "strategy": "auto", "profile": "source_preserved"}
    candidate = {"endpoint": "default", "model": "test-model", "temperature": 0, "concurrency": 2}
    return {"name": "first", **plan, **candidate}


def checked(client, form):
    page = client.post(reverse("run-model-check"), form)
    return form | {"fingerprint": page.context["checked"].fingerprint}


def test_a_run_begun_on_the_page_goes_on_from_the_command_line(client, form, llm):
    form = checked(client, form | {"system": "Sums.\r\nBe brief.", "trial": ""})
    assert llm.requests == []
    for _ in range(2):  # a double click
        client.post(reverse("run-model-start"), form)
    run_jobs()
    assert (Job.objects.count(), len(llm.requests)) == (1, 1)
    assert "1 of 6 tasks" in client.get(reverse("run-model")).text
    assert run_model("--system", "Sums.\nBe brief.")["pass_rate"] == 1
    assert len(llm.requests) == 6


def test_failed_calls_are_asked_again_from_the_page(client, form, llm):
    llm.script(rightly, error(400, "<b>No.</b>"))
    run_model()
    run = Run.ready.get()
    assert "1 failed call" in client.get(reverse("run-model")).text
    assert "&lt;b&gt;No." in client.get(reverse("asked-run", args=[run.pk])).text
    client.post(reverse("asked-run-resume", args=[run.pk]))
    run_jobs()
    assert command("summary", "first")["unscored"] == 0
    assert client.post(reverse("asked-run-discard", args=[run.pk])).status_code == 400


def test_what_starts_is_what_was_checked(client, form):
    form = checked(client, form)
    make_dataset(tasks(9))
    assert "changed since the check" in client.post(reverse("run-model-start"), form).text
    assert not Run.objects.exists()


def test_a_page_never_calls_a_function(client, form, tmp_path):
    (tmp_path / "app.py").write_text("def answer(prompt):\n    return '0'\n")
    address = f"{tmp_path}/app.py:answer"
    command("run_model", "quiz", "--name", "app", "--function", address, "--limit", 1)
    run = Run.objects.get()
    assert client.post(reverse("asked-run-resume", args=[run.pk])).status_code == 400
    client.post(reverse("asked-run-discard", args=[run.pk]))
    assert not Run.objects.exists()


def test_a_saved_candidate_fills_the_form_until_it_is_forgotten(client, form):
    checked(client, form | {"save_as": "terse", "parameters": '{"top_p": 0.5}', "max_tokens": 9})
    initial = client.get(reverse("run-model"), {"candidate": "terse"}).context["form"].initial
    assert (initial["max_tokens"], initial["parameters"]) == (9, '{"top_p": 0.5}')
    client.post(reverse("candidate-forget", args=[SavedCandidate.objects.get().pk]))
    assert not SavedCandidate.objects.exists()


def test_batch_input_and_checkpoint_download(client, form, signed_in, administrator):
    lines = client.post(reverse("run-model-batch"), form).getvalue().splitlines()
    assert [json.loads(line)["custom_id"] for line in lines] == [f"t{n}" for n in range(6)]
    run_model("--limit", 2)
    url = reverse("asked-run-checkpoint", args=[Run.objects.get().pk])
    assert client.get(url).status_code == 403
    assert len(signed_in(administrator).get(url).getvalue().splitlines()) == 2
