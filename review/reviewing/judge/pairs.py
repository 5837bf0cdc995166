"""Asking a judge which of two answers is better, in both orders, since models favour one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, short_write
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from capbench_site.trail import chain
from evaluation.llm.prompts import TEXT, messages_for, schema_of, task_blocks
from evaluation.llm.questions import Asking, Estimate, Question, ask_questions, stored_fields
from evaluation.llm.replies import Reply
from evaluation.scoring.replies import DATA_RULE, Unreadable, only_object
from review.reviewing.judge.briefs import CHAT, GUIDELINES, answer_blocks
from review.reviewing.judge.judging import Outcome
from review.reviewing.judge.models import PairReply
from review.reviewing.judge.prompts import prompt_for
from review.reviewing.judge.replies import LONGEST_REASON
from review.reviewing.matchups.figures import Standing
from review.reviewing.matchups.models import Better, Matchup, Pair
from review.reviewing.matchups.serving import state_for

REPLY_TOKENS = 120
SCHEMA = schema_of(reason=TEXT, better={**TEXT, "enum": ["A", "B", "tie", "both_bad"]})

_FRAME = """\
You compare two answers to one question, and say which the person who asked would rather have. \
A correct answer beats an incorrect one, by this rubric:

{rubric}

Between two that are equally correct, prefer the more complete, relevant and clear. Neither length \
nor order is a merit. An answer may come with the passages and steps that it was made from.

{data_rule}

Reply with one JSON object and nothing else. Its fields:
- "reason": one or two sentences.
- "better": "A" or "B"; "tie" if neither is better; "both_bad" if neither is acceptable."""


@dataclass(frozen=True)
class Order:
    pair: Pair
    swapped: bool

    @property
    def sides(self) -> tuple[str, str]:
        return (Better.SECOND, Better.FIRST) if self.swapped else (Better.FIRST, Better.SECOND)


def plan_pairs(matchup: Matchup, asking: Asking) -> tuple[Estimate, list[int]]:
    """The cost, and the pairs to ask about: from the start of the random order, as people do."""
    estimate, chosen = Estimate(replace(asking, limit=None)), dict[int, None]()
    unequal = [ruled.pair.pk for ruled in Standing(matchup).pairs if not ruled.pair.equal]
    for question in _unanswered(matchup, unequal, asking):
        pk = question.about.pair.pk
        if (pk not in chosen and len(chosen) == asking.limit) or not estimate.admits(
            question, free=False
        ):
            break
        chosen[pk] = None
    return estimate, list(chosen)


def _unanswered(
    matchup: Matchup, pair_pks: Sequence[int], asking: Asking
) -> Iterator[Question[Order]]:
    dataset = matchup.dataset
    frame = _FRAME.format(rubric=prompt_for(dataset).rubric, data_rule=DATA_RULE)
    guidelines = dataset.guidelines.strip() and GUIDELINES.format(dataset.guidelines.strip())
    for some in batches(pair_pks, 100):
        pairs = Pair.objects.select_related("task__dataset", "first", "second").in_bulk(some)
        stored = PairReply.objects.filter(asking.final, pair__in=some, model=asking.model)
        answered = set(stored.values_list("pair_id", "swapped", "key"))
        for pair in (pairs[pk] for pk in some if pk in pairs):
            task = state_for(pair)
            notes = "\n\n".join(
                filter(None, [frame, CHAT if task.earlier_turns else "", guidelines])
            )
            for order in (Order(pair, False), Order(pair, True)):
                messages = messages_for(notes, [*task_blocks(task), *_answers(order)])
                question = Question(order, asking.model, messages, REPLY_TOKENS)
                if (pair.pk, order.swapped, question.key) not in answered:
                    yield question


def _answers(order: Order) -> Iterator[tuple[str, str]]:
    for letter, side in zip("AB", order.sides, strict=True):
        yield from answer_blocks(getattr(order.pair, side), f"ANSWER {letter}", f"{letter} ")


def judge_pairs(
    *,
    matchup: Matchup,
    asking: Asking,
    pair_pks: Sequence[int],
    by: User | None,
    progress: Progress = SILENT,
) -> Outcome:
    outcome = Outcome()

    def save(question: Question[Order], reply: Reply) -> None:
        order = question.about
        fields = stored_fields(question, reply, asking) | _read(reply, order)
        place: dict[str, Any] = {
            "pair": order.pair,
            "model": asking.model,
            "swapped": order.swapped,
        }
        with short_write():
            PairReply.objects.update_or_create(**place, defaults=fields)
            chain.record(
                by, "model.consulted", matchup.dataset, errand="matchup", question=question.key
            )
        outcome.count(fields["failure"])

    if pair_pks:
        with held(f"judge:{asking.model}"):
            progress.stage(f"Asking {asking.model}", 2 * len(pair_pks))
            questions = _unanswered(matchup, pair_pks, asking)
            ask_questions(questions, asking, SCHEMA, save, outcome, progress)
    return outcome


def _read(reply: Reply, order: Order) -> dict[str, Any]:
    try:
        return {**_preference(reply, order), "failure": ""}
    except Unreadable as error:
        return {"better": "", "reason": "", "failure": str(error)}


def _preference(reply: Reply, order: Order) -> dict[str, str]:
    fields = only_object(*reply.readable(), "better")
    said = "".join((reply.text or "").split())
    if any(
        said in "".join((one.response or "").split())
        for one in (order.pair.first, order.pair.second)
    ):
        raise Unreadable("The only ruling in the reply is a quotation.")
    word = str(fields["better"]).strip(" .*").lower().removeprefix("answer ").replace(" ", "_")
    meanings = {
        "a": order.sides[0],
        "b": order.sides[1],
        "tie": Better.TIE,
        "both_bad": Better.BOTH_BAD,
    }
    if word not in meanings:
        raise Unreadable("The better answer is none of A, B, tie, both_bad.")
    return {"better": meanings[word], "reason": str(fields.get("reason") or "")[:LONGEST_REASON]}
