"""A user's own Python function in place of a model. Only the command line loads one."""

import asyncio
import inspect
import os
import sys
import threading
import time
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import reduce
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.text import storable
from datasets.tasks.conversations import text_of
from evaluation.asking.questions import Question
from evaluation.llm import keys
from evaluation.llm.client import FAILURES_IN_A_ROW, KeepsFailing
from evaluation.llm.replies import Reply

TASK_FIELDS = ("task_id", "input_text", "choices", "context", "category", "subcategory")


class Function:
    """Calls `function(prompt)`, with `task=` and `messages=` if it takes them. No reference."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._function = _load(address)
        self._first, *others = _parameters(self._function) or [""]
        self._takes = {"task", "messages"}.intersection(others)
        self._failures_in_a_row = 0
        # One loop for all calls: an application's async clients are bound to theirs.
        self._loop = asyncio.new_event_loop()
        self._loop_thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._loop_thread.start()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._loop_thread.join()
        self._loop.close()

    def ask(self, question: Question) -> Reply:
        began = time.monotonic()
        try:
            text, contexts = _answer_in(self._call(question))
        except (Exception, SystemExit) as error:
            return self._failed(_words(error))
        self._failures_in_a_row = 0
        return Reply(text, contexts=contexts, latency_ms=round((time.monotonic() - began) * 1000))

    def _call(self, question: Question) -> Any:
        chat = deepcopy(question.messages)  # an application may well add to it
        task = {name: getattr(question.task, name) for name in TASK_FIELDS} | {"messages": chat}
        more = {name: {"task": task, "messages": chat}[name] for name in self._takes}
        prompt = chat if self._first == "messages" else chat[-1]["content"]
        if len(chat) > 1 and not more and self._first != "messages":  # it has no other way to know
            prompt = "\n\n".join(f"{turn['role']}: {text_of(turn)}" for turn in chat)
        answer = self._function(prompt, **more)
        if inspect.iscoroutine(answer):
            return asyncio.run_coroutine_threadsafe(answer, self._loop).result()
        return answer

    def _failed(self, words: str) -> Reply:
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= FAILURES_IN_A_ROW:
            raise KeepsFailing(f"{self.address} failed {FAILURES_IN_A_ROW} times in a row: {words}")
        return Reply(None, "failed", error=words)


def _answer_in(returned: Any) -> tuple[str, tuple[str, ...]]:
    """Text, or a mapping with `response` and the `contexts` that it was made from."""
    answer = returned
    contexts: Any = ()
    if isinstance(returned, Mapping) and "response" in returned:
        answer, contexts = returned["response"], returned.get("contexts") or ()
        if strange := returned.keys() - {"response", "contexts"}:
            raise TypeError(f"it returned {min(map(str, strange))}, which is not kept")
    if not isinstance(answer, str | int | float):
        raise TypeError(f"it returned {type(answer).__name__}, not text")
    if not (isinstance(contexts, list | tuple) and all(isinstance(one, str) for one in contexts)):
        raise TypeError("its contexts are not a list of texts")
    return _without_keys(str(answer)), tuple(map(_without_keys, contexts))


def _without_keys(text: str) -> str:
    return reduce(keys.hide_in_answer, _keys(), storable(text))


def _keys() -> list[str]:
    names = (n for n in list(os.environ) if n.startswith(keys.KEY_PREFIX) or n.endswith("_API_KEY"))
    return [os.environ[name].strip() for name in names]


def _words(error: BaseException) -> str:
    return reduce(keys.hide_in_error, _keys(), storable(f"{type(error).__name__}: {error}"))[:500]


def _parameters(function: Callable[..., Any]) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except ValueError:  # some built-ins have no signature
        return []


def _load(address: str) -> Callable[..., Any]:
    place, _, name = address.rpartition(":")
    if not place or not name:
        raise UserError("Name a function as FILE.py:NAME or MODULE:NAME.")
    try:
        found: Callable[..., Any] = attrgetter(name)(_module(place))
    except (Exception, SystemExit) as error:
        raise UserError(f"Cannot load {address}. {_words(error)}") from error
    if not callable(found):
        raise UserError(f"{address} is not a function.")
    return found


def _module(place: str) -> ModuleType:
    is_file = place.endswith(".py")
    sys.path.append(str(Path(place).resolve().parent if is_file else Path.cwd()))
    if not is_file:
        return import_module(place)
    spec = spec_from_file_location("capbench_candidate", place)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
