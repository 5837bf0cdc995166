"""A case's question, references and answer, ready to read."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from capbench_site.web.prose.highlights import Highlight
from capbench_site.web.prose.showing import Prose, prose_of
from datasets.tasks.state import TaskState
from evaluation.runs.models import Result
from evaluation.scores.models import Score
from evaluation.scoring.cleaning import answer_bounds
from review.reviewing.cases import highlights

SHOWN_REFERENCES = 6
SHORT_PASSAGES = 2000  # characters in all
MARKED_REFERENCES = 60  # some tasks have hundreds of aliases


@dataclass(frozen=True)
class Texts:
    question: Prose
    options: list[Prose]
    references: list[Prose]
    more_references: list[Prose]
    facts: list[list[str]]  # each is needed, in any of its wordings
    answer: Prose | None
    plain_answer: str
    reasoning: str
    open_passages: list[int]
    sentences: dict[str, int]  # of the answer, by whether its passages support them
    points: dict[str, int]  # of the reference, by whether the answer makes them
    other_points: list[dict[str, Any]]  # lacking, and not in a shown reference's own words

    @property
    def has_source(self) -> bool:
        texts = (self.question, self.answer, *self.options, *self.references)
        return any(text and text.rendered for text in texts)


def texts_of(task: TaskState, result: Result, score: Score | None) -> Texts:
    """With no score, as for a blind case, nothing is highlighted."""
    response, found = result.response or "", score.explanation if score else {}
    start, end = _answer_proper(response)
    answer = response[start:end]
    points, grounding = found.get("points") or [], found.get("grounding") or []
    conflict = found.get("flags", {}).get("conflicting_detail") or ""
    in_answer = [
        *(highlights.shared_words(task, result) if score else ()),
        *highlights.conflicts(response, "\n".join(task.accepted), conflict),
        *highlights.contradictions(points),
        *highlights.sentences(grounding),
    ]
    ranked = _references(task, answer if score else "")
    references = [
        prose_of(
            text,
            [
                *met,
                *highlights.conflicts(text, answer, conflict),
                *highlights.points_lacking(text, points),
            ],
        )
        for text, met in ranked
    ]
    shown = "\n".join(text for text, _ in ranked[:SHOWN_REFERENCES])
    return Texts(
        question=prose_of(task.input_text),
        options=[prose_of(choice) for choice in task.choices],
        references=references[:SHOWN_REFERENCES],
        more_references=references[SHOWN_REFERENCES:],
        facts=[fact.split("<OR>") for fact in task.facts.split("<AND>") if fact.strip()],
        answer=prose_of(answer, in_answer, start) if answer else None,
        plain_answer=answer,
        reasoning=f"{response[:start].strip()}\n{response[end:].strip()}".strip(),
        open_passages=_worth_opening(result.contexts, grounding),
        sentences=dict(Counter(sentence["state"] for sentence in grounding)),
        points=dict(Counter(point["state"] for point in points)),
        other_points=[p for p in points if p["state"] != "covered" and p["text"] not in shown],
    )


def _worth_opening(passages: list[str], grounding: highlights.Found) -> list[int]:
    """All where they are short, and else the one behind the first sentence in doubt."""
    if sum(map(len, passages)) <= SHORT_PASSAGES:
        return list(range(len(passages)))
    doubted = (one.get("passage") for one in grounding if one["state"] in highlights.SENTENCES)
    return [next((index for index in doubted if index is not None), 0)]


def _answer_proper(response: str) -> tuple[int, int]:
    start, end = answer_bounds(response)
    text = response[start:end]
    start += len(text) - len(text.lstrip())
    return start, start + len(text.strip())


def _references(task: TaskState, answer: str) -> list[tuple[str, list[Highlight]]]:
    """The main reference first, then those that the answer comes closest to."""
    references = () if task.choices else task.accepted
    met = highlights.words_met_in_each(references[:MARKED_REFERENCES], answer)
    found = [(text, met.get(text, [])) for text in references]
    rest = sorted(found[1:], key=lambda one: -sum(h.end - h.start for h in one[1]) / len(one[0]))
    return found[:1] + rest
