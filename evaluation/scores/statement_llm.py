"""The model that marks statements for `answer_correctness`. It needs no database."""

import json
import logging
import threading
from functools import partial
from pathlib import Path
from typing import Any

from django.db import connections
from filelock import FileLock

from capbench_site.config.home import cache_dir
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Cancelled, Progress
from evaluation.llm.asker import Asker
from evaluation.llm.endpoints import find_endpoint
from evaluation.llm.faults import Kind
from evaluation.llm.questions import Asking
from evaluation.llm.replies import Reply
from evaluation.llm.runner import ask_all
from evaluation.llm.spending import Budget
from evaluation.scoring import ScoringConfig
from evaluation.scoring.marking import SCHEMA
from evaluation.scoring.replies import Unreadable

log = logging.getLogger(__name__)

PROFILE = "answer_correctness"
NO_MODEL = (
    f"The profile {PROFILE} needs a model to mark statements. "
    "Name one with --llm-model, on the run's Scoring tab, or in CAPBENCH_LLM_MODEL."
)
REPLY_TOKENS = 300


def llm_for(config: ScoringConfig, progress: Progress = SILENT) -> "StatementModel | None":
    if not config.llm_model and config.profile == PROFILE:
        raise UserError(NO_MODEL)
    wanted = config.llm_model and config.profile in (PROFILE, "source_preserved")
    return StatementModel(config.llm_model, config.llm_endpoint, progress) if wanted else None


class StatementModel:
    """From a prompt to its reply, which is kept in the home by model and prompt."""

    def __init__(self, model: str, endpoint: str = "", progress: Progress = SILENT) -> None:
        self._watch = _Watch(progress)
        self.name = model
        self._endpoint = find_endpoint(endpoint)  # here, since the calling threads have no database
        self._folder = cache_dir() / "statements"
        self._asker: Asker | None = None
        self._lock, self._unwarned = threading.Lock(), threading.Lock()

    def __call__(self, prompt: str) -> str | None:
        key = digest([self.name, prompt])
        path = self._folder / key[:3] / f"{key[3:]}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        # Whoever has the same question, in this process or another, waits for the one reply.
        with FileLock(path.parent / "lock"):
            reply = _kept(path) or self._ask(prompt, path)
        if reply["error"]:
            reason = f"{self.name} marked no statements. {reply['error']}"
            if self._unwarned.acquire(blocking=False):
                self._watch.warn(f"{reason} Each such result is unscored, and says why.")
            raise Unreadable(reason)
        return str(reply["text"])

    def _ask(self, prompt: str, path: Path) -> dict[str, Any]:
        with self._lock:
            if self._asker is None:  # so that kept replies need no key
                client = Asking(model=self.name).client(self._endpoint)
                self._asker = Asker(client, Budget(), SCHEMA, "statements")
        replies: list[Reply] = []
        ask_all(
            [[{"role": "user", "content": prompt}]],
            ask=partial(self._asker.ask, reply_tokens=REPLY_TOKENS),
            save=lambda _, reply: replies.append(reply),
            progress=self._watch,
        )
        (reply,) = replies
        names = ("text", "error", "prompt_tokens", "completion_tokens")
        fields = {"model": self.name, **{name: getattr(reply, name) for name in names}}
        if reply.answered and reply.status != "truncated":  # with more room it might be whole
            path.with_suffix(".part").write_text(json.dumps(fields), encoding="utf-8")
            path.with_suffix(".part").replace(path)
        elif not reply.raw and reply.fault not in (Kind.REJECTED, Kind.TOO_LONG):
            # A scoring is never changed, so an outage must not leave rows unscored for good.
            raise UserError(f"{self.name} did not reply ({reply.error}). Try again to go on.")
        return fields


class _Watch(Progress):
    """Lets a cancel through while the scorer's threads all wait for a slow model."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress, self._cancelled, self._lock = progress, False, threading.Lock()

    def warn(self, message: str) -> None:
        (log.warning if self._progress is SILENT else self._progress.warn)(message)
        connections.close_all()

    def advance(self, count: int = 1) -> None:
        with self._lock:
            if count:  # a reply has come, and is worth keeping
                return
            if self._cancelled:
                raise Cancelled
            try:
                self._progress.advance(0)
            except Cancelled:
                self._cancelled = True
                raise
            finally:
                connections.close_all()  # this thread's, if a job's progress opened one


def _kept(path: Path) -> dict[str, Any] | None:
    try:
        kept = dict(json.loads(path.read_text(encoding="utf-8")))
    except (FileNotFoundError, ValueError):
        return None
    return None if "cut off" in kept["error"] else kept  # 0.1.0 kept those too
