import threading

import pytest

from capbench_site.core.progress import Cancelled, Progress
from evaluation.llm.runner import ask_all


class Cancelling(Progress):
    def show(self, *, new_stage):
        raise Cancelled


def test_as_many_calls_as_allowed_run_at_once_and_the_caller_saves_them():
    together, saved = threading.Barrier(4, timeout=30), {}

    def save(item, reply):
        saved[item] = threading.current_thread()

    ask_all(range(12), ask=lambda item: together.wait(), save=save, concurrency=4)
    assert saved == dict.fromkeys(range(12), threading.current_thread())


def test_a_cancel_starts_no_more_calls_and_saves_those_under_way():
    stopped, saved = threading.Event(), []
    with pytest.raises(Cancelled):
        ask_all(
            range(100),
            ask=lambda item: stopped.wait(30),
            save=lambda item, reply: saved.append(item),
            stop=stopped.set,
            progress=Cancelling(),
        )
    assert sorted(saved) == list(range(8))


def test_a_cancel_does_not_wait_for_a_call_that_hangs(monkeypatch):
    monkeypatch.setattr("evaluation.llm.runner.GRACE_ON_CANCEL", 0.1)
    released, saved = threading.Event(), []
    with pytest.raises(Cancelled):
        ask_all(
            [1],
            ask=lambda _: released.wait(30),
            save=lambda *pair: saved.append(pair),
            progress=Cancelling(),
        )
    released.set()
    assert saved == []
