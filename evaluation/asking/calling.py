"""Making the calls that a run still lacks."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from datasets.sampling.plans import Plan
from evaluation.asking.candidates import Candidate
from evaluation.asking.functions import Function
from evaluation.asking.questions import Question, questions_of
from evaluation.asking.storing import answered_tasks, save_reply
from evaluation.llm.asker import Asker
from evaluation.llm.client import Client, KeepsFailing
from evaluation.llm.endpoints import find_endpoint
from evaluation.llm.replies import Reply
from evaluation.llm.runner import CONCURRENCY, ask_all, check_concurrency
from evaluation.llm.spending import Budget, OutOfTokens
from evaluation.runs.models import Run


@dataclass(frozen=True)
class Calling:
    """How to go about it. None of this is in the fingerprint, so it may change on a resume."""

    concurrency: int = CONCURRENCY
    timeout: float | None = None
    limit: int | None = None  # the most calls to make now
    function: Function | None = None
    budget: Budget = field(default_factory=Budget)

    def __post_init__(self) -> None:
        check_concurrency(self.concurrency)
        if self.limit is not None and self.limit < 0:
            raise UserError("The limit on calls cannot be below 0.")


def make_calls(
    run: Run, plan: Plan, candidate: Candidate, how: Calling, progress: Progress
) -> None:
    answered = answered_tasks(run)
    tried = set(run.results.values_list("task_id", flat=True))
    missing = [at for at, ticket in enumerate(plan.tickets) if ticket.pk not in answered]
    new = [at for at in missing if plan.tickets[at].pk not in tried][: how.limit]
    failed = [at for at in missing if plan.tickets[at].pk in tried]
    random.shuffle(failed)  # so that tasks which always fail cannot block the rest for ever
    failed = failed[: None if how.limit is None else how.limit - len(new)]
    if not new and not failed:
        return
    progress.stage(f"Asking {candidate.model}", len(plan), len(plan) - len(missing))
    with _answerer(run, candidate, how, progress) as (ask, stop):

        def ask_these(positions: Sequence[int]) -> None:
            ask_all(
                questions_of(plan, candidate, positions),
                ask=ask,
                save=partial(save_reply, run),
                stop=stop,
                concurrency=how.concurrency,
                progress=progress,
            )

        # One call alone tries the key, the model and the parameters. Its answer is kept.
        ask_these(new[:1])
        ask_these(new[1:])
        try:
            ask_these(failed)
        except KeepsFailing as error:
            progress.warn(str(error))


@contextmanager
def _answerer(
    run: Run, candidate: Candidate, how: Calling, progress: Progress
) -> Iterator[tuple[Callable[[Question], Reply], Callable[[], None]]]:
    if candidate.function:
        if how.function is None:
            raise UserError(f"{run.name} calls a function, which only `run_model` can do.")
        yield how.function.ask, lambda: None
        return
    endpoint = find_endpoint(candidate.endpoint)
    with Client(endpoint, candidate.model, candidate.parameters, timeout=how.timeout) as client:
        asker = Asker(client, how.budget)
        try:
            yield lambda question: asker.ask(question.messages), client.stop
        except OutOfTokens as error:
            progress.warn(str(error))
        finally:
            if client.rejected:
                names = ", ".join(client.rejected)
                progress.warn(f"{candidate.model} rejects {names}, and was asked without.")
                run.origin["rejected"] = sorted({*run.origin["rejected"], *client.rejected})
                run.save(update_fields=["origin"])
