"""What stands out in an answer and its references: only what bears on whether it is right."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from capbench_site.web.prose.highlights import Highlight
from datasets.tasks.state import TaskState
from evaluation.runs.models import Result
from evaluation.scores.scorers import case_of
from evaluation.scoring.evidence import evidence, spans_in_each

Found = Sequence[Mapping[str, Any]]  # a score's points or sentences

LONG_REFERENCE = 30  # words; a paragraph shares words with any answer on its subject
SHORT_ANSWER = 200  # characters
MOST_SHARED = 0.25  # of a longer answer
LONGEST_COMPARED = 50_000
MOST_CONFLICTS = 100
SENTENCES = {
    "unsupported": "The passages do not support this",
    "contradicted": "A passage contradicts this",
}
POINTS = {"missed": "The answer misses this", "contradicted": "The answer contradicts this"}


def shared_words(task: TaskState, result: Result) -> list[Highlight]:
    """Where the answer has a short reference's words, a required fact or the option it picks."""
    length = len(result.response or "")
    if not (task.facts or _is_short(task.expected_output)) or not 0 < length <= LONGEST_COMPARED:
        return []
    spans = evidence(case_of(task, result))
    drowned = length > SHORT_ANSWER and sum(b - a for a, b in spans) > length * MOST_SHARED
    return [] if drowned else [Highlight(*span) for span in spans]


def words_met(reference: str, answer: str) -> list[Highlight]:
    return words_met_in_each([reference], answer).get(reference, [])


def words_met_in_each(references: Sequence[str], answer: str) -> dict[str, list[Highlight]]:
    """For those of the references that are short."""
    short = list(filter(_is_short, references))
    if not short or not 0 < len(answer) <= LONGEST_COMPARED:
        return {}
    found = zip(short, spans_in_each(short, answer), strict=True)
    return {text: [Highlight(*span) for span in spans] for text, spans in found}


def _is_short(reference: str) -> bool:
    return 0 < len(reference.split(maxsplit=LONG_REFERENCE)) <= LONG_REFERENCE


def conflicts(text: str, other: str, reason: str) -> list[Highlight]:
    """Where `text` has words that the reason quotes, and that the other side lacks."""
    quotes = [rf"(?<!\w){re.escape(quote)}(?!\w)" for quote in re.findall("“(.+?)”", reason)]
    own = [quote for quote in quotes if not re.search(quote, other, re.IGNORECASE)]
    found = list(re.finditer("|".join(own), text, re.IGNORECASE)) if own else []
    return [Highlight.of(*one.span(), class_="differs") for one in found[:MOST_CONFLICTS]]


def sentences(grounding: Found) -> Iterator[Highlight]:
    """Each leads to its passage. Only those that lack support are coloured."""
    for sentence in grounding:
        start, end, state = sentence["start"], sentence["end"], sentence["state"]
        said = {"data_piece": f"sentence-{start}", "data_state": state}
        if sentence.get("passage") is not None:
            place = (sentence.get(name) or 0 for name in ("passage_start", "passage_end"))
            said["data_support"] = " ".join(map(str, (sentence["passage"], *place)))
        if state in SENTENCES:
            yield Highlight.of(start, end, class_=state, title=SENTENCES[state], **said)
        elif state == "supported":
            yield Highlight.of(start, end, "span", **said)


def contradictions(points: Found) -> Iterator[Highlight]:
    for index, point in enumerate(points):
        if point["state"] == "contradicted" and point.get("start") is not None:
            said = {"title": f"The reference says: {point['text']}", "data_piece": f"point-{index}"}
            yield Highlight.of(point["start"], point["end"], class_="contradicted", **said)


def points_lacking(reference: str, points: Found) -> Iterator[Highlight]:
    for point in points:
        if point["state"] in POINTS and (start := reference.find(point["text"])) >= 0:
            end, state = start + len(point["text"]), point["state"]
            yield Highlight.of(start, end, class_=state, title=POINTS[state])
