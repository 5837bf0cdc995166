"""Having a judge fill in a dataset's scorecard, in the request for its ruling."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from capbench_site.core.errors import UserError
from evaluation.llm.prompts import TEXT, schema_of
from evaluation.scoring.cleaning import without_reasoning
from review.ledger.scorecards.aspects import Aspect
from review.ledger.scorecards.cards import Card
from review.ledger.scorecards.values import value_for
from review.reviewing.judge.prompts import SCHEMA

TOKENS_A_MARK = 25

_ASK = 'Also fill in the team\'s scorecard. Add the field "marks", an object with these fields:'
_FORMS = {
    "yes_no": "true or false",
    "scale": "one of the numbers {}",
    "one_of": "one of {}",
    "any_of": "a list of those that apply, from {}",
    "text": "a sentence",
    "spans": 'a list of objects, each with "text", copied exactly from the answer under review, '
    'and "label", one of {}',
}


def marking_note(card: Card) -> str:
    return "\n".join([_ASK, *map(_line, card.aspects)]) if card.aspects else ""


def _line(aspect: Aspect) -> str:
    form = _FORMS[aspect.kind].format(json.dumps(aspect.values, ensure_ascii=False))
    when = "" if aspect.when == "always" else '; or null, unless you decided "incorrect"'
    return f'- "{aspect.name}": {aspect.question} Give {form}{when}.'


def schema_for(card: Card) -> dict[str, Any]:
    if not card.aspects:
        return SCHEMA
    marks = {
        one.name: _shape(one)
        if one.when == "always"
        else {"anyOf": [_shape(one), {"type": "null"}]}
        for one in card.aspects
    }
    return schema_of(**SCHEMA["properties"], marks=schema_of(**marks))


def _shape(aspect: Aspect) -> dict[str, Any]:
    option = {**TEXT, "enum": list(aspect.values)}
    shapes: dict[str, Any] = {
        "yes_no": {"type": "boolean"},
        "scale": {**option, "type": "number"},
        "one_of": option,
        "any_of": {"type": "array", "items": option},
        "spans": {"type": "array", "items": schema_of(text=TEXT, label=option)},
    }
    return dict(shapes.get(aspect.kind, TEXT))


def read_marks(
    card: Card, given: Mapping[str, Any], decision: str, response: str
) -> dict[str, Any]:
    """For each aspect that was asked: its value, or None. One bad mark does not cost the rest."""
    marks = dict.fromkeys(one.name for one in card.aspects if one.is_asked(decision))
    for name, raw in given.items():
        if (aspect := card.named(name)) and aspect.name in marks:
            with suppress(UserError):
                raw = _placed(raw, response) if aspect.kind == "spans" else raw
                marks[aspect.name] = value_for(aspect, raw, response)
    return marks


def _placed(spans: Any, response: str) -> Any:
    """By their words, after any reasoning, which the judge was not shown."""
    if not (isinstance(spans, list) and all(isinstance(span, dict) for span in spans)):
        return spans
    shown_from = max(0, response.rfind(without_reasoning(response).strip()))
    texts = [str(span.get("text") or "") for span in spans]
    starts = [response.find(text, shown_from) for text in texts]
    return [
        {**span, "start": start, "end": start + len(text)}
        for span, text, start in zip(spans, texts, starts, strict=True)
    ]
