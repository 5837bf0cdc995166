import time
from collections import Counter

from capbench_site.trail.models import TrailEntry
from evaluation.runs.models import Result, Run
from tests.evaluation.asking.quiz import make_quiz, number_in, rightly
from tests.homes import url_of_the_test_database
from tests.llm_server import KEY, drop, error, hang, say, throttle
from tests.making import command, read_jsonl

TASKS = 60


def unreliable():
    """Four tasks in ten meet a fault at first; no task meets more than two."""
    tries = Counter()
    faults = {1: [throttle(0.05)], 3: [drop(), error(503, KEY)], 5: [drop()], 7: [throttle()]}

    def answer(request):
        number = number_in(request)
        tries[number] += 1
        ahead = [hang()] if number % 40 == 9 else faults.get(number % 10, [])
        if tries[number] <= len(ahead):
            return ahead[tries[number] - 1]
        return say(rightly(request), delay=0.01)

    return answer


def test_a_run_killed_half_way_against_a_bad_server_ends_with_one_answer_a_task(
    transactional_db, home, llm
):
    llm.answer = unreliable()
    make_quiz(TASKS)
    run_model = ("run_model", "quiz", "--name", "r", "--model", "test-model", "--timeout", 1)

    first = home.start(
        *run_model,
        env=llm.env
        | {"DATABASE_URL": url_of_the_test_database(), "CAPBENCH_SIMILARITY": "lexical"},
    )
    while len(llm.answered) < TASKS // 2:
        assert first.poll() is None
        time.sleep(0.005)
    first.kill()
    first.wait()
    command("checkpoint", "r", "--out", home.path / "half.jsonl")
    saved = {int(row["task_id"][1:]) for row in read_jsonl(home.path / "half.jsonl")}
    assert TASKS // 2 - 8 <= len(saved) < TASKS
    before = len(llm.requests)

    summary = command(*run_model)
    assert (summary["results"], summary["unscored"], summary["pass_rate"]) == (TASKS, 0, 1)
    assert saved.isdisjoint(map(number_in, llm.requests[before:]))
    command("export", "r", "--out", home.path / "all.jsonl")
    answers = [(row["task_id"], row["response"]) for row in read_jsonl(home.path / "all.jsonl")]
    assert answers == [(f"t{n}", str(2 * n)) for n in range(TASKS)]
    files = (file for file in home.path.rglob("*") if file.is_file())
    assert not any(KEY.encode() in file.read_bytes() for file in files)
    assert not any(KEY in str(list(model.objects.values())) for model in (Run, Result, TrailEntry))
