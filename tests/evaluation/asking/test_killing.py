import time
from collections import Counter

from tests.evaluation.asking.quiz import number_in, rightly, tasks
from tests.llm_server import KEY, drop, error, hang, say, throttle
from tests.making import read_jsonl, write_jsonl

TASKS = 120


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


def test_a_run_killed_half_way_against_a_bad_server_ends_with_one_answer_a_task(home, llm):
    llm.answer = unreliable()
    env = llm.env | {"CAPBENCH_SIMILARITY": "lexical"}
    home.run("import_tasks", write_jsonl(home.path / "quiz.jsonl", tasks(TASKS)), "--dataset", "q")
    run_model = ("run_model", "q", "--name", "r", "--model", "test-model", "--timeout", 1.5)

    first = home.start(*run_model, env=env)
    while len(llm.answered) < TASKS // 2:
        assert first.poll() is None
        time.sleep(0.005)
    first.kill()
    first.wait()
    home.run("checkpoint", "r", "--out", "half.jsonl")
    saved = {int(row["task_id"][1:]) for row in read_jsonl(home.path / "half.jsonl")}
    assert TASKS // 2 - 8 <= len(saved) < TASKS
    before = len(llm.requests)

    summary = home.run(*run_model, env=env)
    assert (summary["results"], summary["unscored"], summary["pass_rate"]) == (TASKS, 0, 1)
    assert saved.isdisjoint(map(number_in, llm.requests[before:]))
    home.run("export", "r", "--out", "all.jsonl")
    answers = [(row["task_id"], row["response"]) for row in read_jsonl(home.path / "all.jsonl")]
    assert answers == [(f"t{n}", str(2 * n)) for n in range(TASKS)]
    stored = (file.read_bytes() for file in home.path.rglob("*") if file.is_file())
    assert not any(KEY.encode() in content for content in stored)
