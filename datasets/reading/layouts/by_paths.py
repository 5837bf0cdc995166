"""Tools whose fields need only be picked out: a table of paths, and what no path can say."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from string import ascii_uppercase as LETTERS
from typing import Any

from ..cells import dig, is_blank, items, members
from ..faults import BadRow
from ..literals import opened, parse_list
from ..plans import path_of, reach
from ..tables import Record
from .layout import Layout, are_letters, each, likeliest, verdict

_MATCHES = ("em", "exact_match", "acc", "qem", "extractive_match", "acc_norm")
_TEMPLATE_TOKEN = re.compile(r"<\|\w+\|>|</?s>|<(?:start|end)_of_turn>|<bos>")
_TURN = re.compile(
    r"(?:^|<\|\w+\|>)(system|user|assistant)(?:<\|\w+\|>)?\n|^(Human|Assistant):", re.MULTILINE
)


@dataclass(frozen=True)
class Tool:
    name: str
    marks: str  # paths that all of its rows have
    paths: Mapping[str, str]  # for each column, the paths to try in turn
    mend: Callable[[Record], Record] = lambda cells: cells

    def recognises(self, record: Record) -> bool:
        return all(reach(record, path_of(mark)) is not None for mark in self.marks.split())

    def convert(self, record: Record) -> Record:
        """What no path starts from is kept, to become metadata."""
        tried = {name: list(map(path_of, paths.split())) for name, paths in self.paths.items()}
        used = {path[0] for paths in tried.values() for path in paths}
        cells = {name: value for name, value in record.items() if name not in used}
        for name, paths in tried.items():
            found = (reach(record, path) for path in paths)
            value = next((value for value in found if value is not None and value != []), None)
            if value is not None or name == "response":
                cells[name] = value
        scores = members(opened(cells.get("source_scores")))
        grade = next((scores[name] for name in _MATCHES if name in scores), None)
        return self.mend(cells) | verdict(self.name, grade)


def _helm(cells: Record) -> Record:
    if cells.pop("reference_index", None) is not None:
        raise BadRow(
            "HELM asked for the likelihood of each option apart, so there is no response. "
            "Run it with the method multiple_choice_joint or generation."
        )
    answers: dict[bool, list[Any]] = {True: [], False: []}
    for reference in items(cells.pop("references", None)):
        answers["correct" in items(dig(reference, "tags"))].append(dig(reference, "output", "text"))
    if perturbation := cells.get("perturbation"):  # it repeats its original's id
        words = (str(value) for value in members(perturbation).values() if type(value) is not bool)
        cells["task_id"] = " ".join([str(cells.get("task_id")), *words])[:200]
    if options := list(members(cells.pop("options", None)).values()):
        keys = [
            letter for letter, text in zip(LETTERS, options, strict=False) if text in answers[True]
        ]
        return cells | {"choices": options, "expected_output": keys}
    return cells | {"expected_output": answers[True], "incorrect_references": answers[False]}


def _lighteval(cells: Record) -> Record:
    options, golds, said = (_listed(cells.pop(n, None)) for n in ("options", "golds", "response"))
    positions = [int(n) for n in golds if str(n).isdecimal() and int(n) < len(options)]
    likelihoods, texts = _listed(cells.pop("likelihoods", None)), _listed(cells.pop("gold", None))
    if said and not isinstance(said[0], str):
        said, likelihoods = [], [dig(one, 0) if isinstance(one, list) else one for one in said]
    if said and (len(options) < 2 or len(positions) == len(options) or are_letters(options)):
        texts = texts or [text for n in positions for text in _listed(options[n], parse=False)]
        return cells | {"response": said[0], "expected_output": [str(t).strip() for t in texts]}
    cells["response"] = said[0] if said else likeliest(likelihoods[: len(options)])
    cells["expected_output"] = [LETTERS[n] for n in positions if n < len(LETTERS)]
    return cells if are_letters(options) else cells | {"choices": [str(o).strip() for o in options]}


def _listed(value: Any, *, parse: bool = True) -> list[Any]:
    """Some releases of lighteval save each list as its text."""
    if parse and isinstance(value, str):
        value = parse_list(value) or opened(value)
    return value if isinstance(value, list) else [] if is_blank(value) else [value]


def _llama_factory(cells: Record) -> Record:
    """Its prompt and label are decoded tokens, with what is left of the chat template."""
    prompt = str(cells.get("input_text", ""))
    before, *rest = _TURN.split(prompt)
    roles = [(one or other).lower() for one, other in zip(rest[::3], rest[1::3], strict=True)]
    texts = [_TEMPLATE_TOKEN.sub("", text).strip() for text in (before, *rest[2::3])]
    if roles[-1:] == ["assistant"] and not texts[-1] and len(roles) > 1:
        turns = zip(["system", *roles], texts, strict=True)
        cells["input_text"] = [{"role": role, "content": text} for role, text in turns if text]
    label = _TEMPLATE_TOKEN.sub("", str(cells.get("expected_output", "")))
    return cells | {"expected_output": label.strip()}


_TOOLS = (
    Tool(
        "HELM",
        "instance.input request",
        {
            "task_id": "instance.id",
            "input_text": "instance.input.messages instance.input.text instance.input",
            "references": "instance.references",
            "options": "output_mapping",
            "response": "result.completions.0.text",
            "error": "result.error",
            "model": "request.model",
            "split": "instance.split",
            "perturbation": "instance.perturbation",
            "trial": "train_trial_index",
        },
        _helm,
    ),
    Tool(
        "lighteval",
        "doc.query model_response",
        {
            "task_id": "doc.id",
            "input_text": "doc.query",
            "options": "doc.choices",
            "golds": "doc.gold_index",
            "response": "model_response.text_post_processed model_response.text",
            "likelihoods": "model_response.logprobs",
            "task_name": "doc.task_name",
            "source_scores": "metric",
        },
        _lighteval,
    ),
    Tool(
        "lighteval",
        "example full_prompt predictions",
        {
            "input_text": "example",
            "options": "choices",
            "golds": "gold_index",
            "response": "predictions",
            "source_scores": "metrics",
        },
        _lighteval,
    ),
    Tool(
        "OpenCompass",
        "origin_prompt prediction",
        {
            "task_id": "id idx",
            "input_text": "origin_prompt",
            "expected_output": "gold",
            "response": "prediction",
        },
    ),
    Tool(
        "LLaMA-Factory",
        "prompt predict label",
        {"input_text": "prompt", "expected_output": "label", "response": "predict"},
        _llama_factory,
    ),
)

LAYOUTS = tuple(
    Layout(f"{tool.name} results", tool.recognises, each(tool.convert), counts_rows=True)
    for tool in _TOOLS
)
