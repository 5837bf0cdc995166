import pytest
from django.core.management import CommandError

from capbench_site.jobs import running
from evaluation.asking.models import LateReply
from evaluation.asking.running import start_asking
from evaluation.runs.models import Run
from tests.evaluation.asking.quiz import make_quiz, number_in, rightly, run_model, tasks
from tests.llm_server import KEY, error, say
from tests.making import change, command, decide, make_dataset, make_run, row, verdict

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def quiz(db, llm):
    llm.answer = rightly
    return make_quiz()


def but(**actions):
    return lambda request: actions.get(f"t{number_in(request)}") or rightly(request)


def test_a_run_is_asked_scored_and_not_asked_again(llm):
    summary = run_model()
    assert (summary["results"], summary["pass_rate"]) == (6, 1)
    result = Run.ready.get().results.get(task__task_id="t2")
    assert (result.response, result.prompt_tokens, result.completion_tokens) == ("4", 11, 3)
    assert result.latency_ms is not None
    assert run_model() == summary
    assert len(llm.requests) == 6


def test_a_sampled_run_asks_the_tasks_that_sample_prints():
    run_model("--size", 3, "--seed", 5)
    asked = Run.ready.get().results.order_by("position").values_list("task__task_id", flat=True)
    assert list(asked) == command("sample", "quiz", "--size", 3, "--seed", 5)["task_ids"]


def test_failed_truncated_and_filtered_replies_are_not_wrong(llm):
    llm.answer = but(t1=error(500, KEY), t2=say("It is", "length"), t3=say("", "content_filter"))
    summary = run_model()
    assert (summary["unscored"], summary["pass_rate"]) == (3, 1)
    results = Run.ready.get().results.order_by("position")
    assert [result.status for result in results[1:4]] == ["failed", "truncated", "filtered"]
    assert results[1].metadata == {"error": "HTTP 500: [key]"}


def test_a_finished_run_asks_only_its_failed_calls_again(llm, reviewer):
    llm.answer = but(t1=error(500), t2=say("It is", "length"), t4=error(500), t5="Seven")
    run_model()
    run = Run.ready.get()
    decide(reviewer, run, "t5", "correct")
    decide(reviewer, run, "t4", "incorrect")
    llm.requests.clear()
    llm.answer = rightly
    assert run_model()["unscored"] < 3
    assert [number_in(request) for request in llm.requests] == [1]
    assert (verdict(run, "t1").value, verdict(run, "t5").source) == ("correct", "human")
    assert run.results.get(task__task_id="t4").status == "failed"
    assert not LateReply.objects.exists()


def test_late_answers_outlive_a_stop_before_their_scoring(llm):
    llm.answer = but(t1=error(400), t2=error(400))
    run_model()
    llm.script(rightly, error(401))
    with pytest.raises(CommandError, match="refused the key"):
        run_model("--concurrency", 1)
    llm.requests.clear()
    llm.answer = rightly
    assert run_model()["unscored"] == 0
    assert len(llm.requests) == 1


def test_a_wrong_key_costs_one_call_and_leaves_no_run(llm):
    llm.key = "another"
    with pytest.raises(CommandError, match="refused the key") as refusal:
        run_model()
    assert KEY not in str(refusal.value)
    assert (len(llm.requests), Run.objects.count()) == (1, 0)


def test_a_run_that_ran_out_of_quota_stays_hidden_and_resumes(llm):
    llm.answer = but(t3=error(429, code="insufficient_quota"))
    with pytest.raises(CommandError, match="quota"):
        run_model()
    assert not Run.ready.exists()
    llm.answer = rightly
    assert run_model("--concurrency", 2, "--temperature", "0.0")["pass_rate"] == 1
    assert sorted(map(number_in, llm.answered)) == list(range(6))


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        (["--model", "other"], r"another model \(test-model\)"),
        (["--system", "Be brief."], "another system prompt"),
        (["--template", "Q: {question}"], "another template"),
        (["--max-tokens", 5], "another set of parameters"),
        (["--size", 3], "another plan"),
    ],
)
def test_a_changed_plan_prompt_or_model_is_refused(llm, changed, words):
    assert run_model("--limit", 2)["finished"] is False
    with pytest.raises(CommandError, match=f"{words}.*fingerprint"):
        run_model(*changed)
    assert len(llm.requests) == 2


def test_new_references_do_not_stop_a_resume_but_new_tasks_do(llm, quiz):
    run_model("--limit", 2)
    change(quiz, "t0", "accept_answer", text="nought")
    run_model("--limit", 1)
    make_dataset(tasks(8))
    with pytest.raises(CommandError, match="--dataset-version 1"):
        run_model()
    summary = run_model("--dataset-version", 1)
    assert (summary["results"], summary["version"], len(llm.requests)) == (6, 3, 6)


def test_an_imported_runs_name_is_not_taken_over():
    make_run([row("a", "Austen")], name="first", dataset="books")
    with pytest.raises(CommandError, match="already a run"):
        run_model()


def test_a_dry_run_shows_the_scope_and_spends_nothing(llm):
    check = run_model("--dry-run", "--max-tokens", 10, "--size", 4)
    assert (check["calls"], check["most_completion_tokens"]) == (4, 40)
    assert 12 < check["estimated_prompt_tokens"] < 60
    assert "lists test-model" in check["check"]
    assert (llm.requests, Run.objects.count()) == ([], 0)


def test_a_saved_candidate_is_asked_by_name_and_rejections_are_recorded(llm):
    llm.rejects = {"temperature"}
    run_model("--dry-run", "--system", "Sums.", "--param", "top_p=0.5", "--save-candidate", "sums")
    command("run_model", "quiz", "--name", "second", "--candidate", "sums")
    body = llm.requests[-1].body
    assert (body["messages"][0]["content"], body["top_p"]) == ("Sums.", 0.5)
    assert (len(llm.requests), Run.ready.get().origin["rejected"]) == (7, ["temperature"])


@pytest.mark.parametrize("kind", ["def", "async def"])
def test_a_function_answers_in_place_of_a_model(tmp_path, llm, kind):
    (tmp_path / "app.py").write_text(
        f"{kind} answer(prompt, task):\n"
        "    print('thinking')\n"
        "    assert 'expected_output' not in task\n"
        f"    assert task['task_id'] != 't3', 'Bad key {KEY}'\n"
        "    return 2 * int(prompt.split()[-1][:-1])\n"
    )
    summary = command("run_model", "quiz", "--name", "a", "--function", f"{tmp_path}/app.py:answer")
    assert (summary["pass_rate"], summary["unscored"], llm.requests) == (1, 1, [])
    failed = Run.ready.get().results.get(status="failed")
    assert failed.metadata["error"] == "AssertionError: Bad key [key]"
    with pytest.raises(CommandError, match="Cannot load"):
        command("run_model", "quiz", "--name", "b", "--function", f"{tmp_path}/app.py:other")


def test_a_run_stops_at_its_token_limit_and_resumes(llm):
    assert run_model("--token-limit", 50) == {
        "run": "first",
        "finished": False,
        "asked": 3,
        "tasks": 6,
    }
    assert (run_model()["pass_rate"], len(llm.requests)) == (1, 6)


def test_a_run_in_which_every_call_failed_is_no_success(llm):
    llm.answer = error(400, "No.")
    with pytest.raises(CommandError):
        run_model()
    job = running.run(start_asking(run=Run.objects.get(), by=None).pk)
    assert (job.state, "HTTP 400: No." in job.error) == ("failed", True)


def test_samples_are_one_group_of_runs_under_one_limit_and_resume(llm):
    more = ("--samples", 3, "--size", 2, "--param", "seed=7", "--system-name", "bot")
    assert run_model(*more, "--dry-run")["calls"] == 6
    assert run_model(*more, "--limit", 3)["finished"] is False
    assert run_model(*more)["samples"]["pass_at"]["3"] == 1
    assert [(run.name, run.group, run.system) for run in Run.ready.order_by("pk")] == [
        (f"first-sample {n}", "first", "bot") for n in (1, 2, 3)
    ]
    assert [request.body["seed"] for request in llm.requests] == [7, 7, 8, 8, 9, 9]
    assert "temperature" not in llm.requests[0].body
    with pytest.raises(CommandError, match="group of samples"):
        run_model()
