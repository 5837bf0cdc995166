"""What the model sees of a free-text answer. No encoder is involved.

Stored weights name these measures, so the names cannot change.
"""

import math
import re
from itertools import pairwise, product

from rapidfuzz import fuzz

from ..comparison import Comparison
from ..guards.quantities import different_date, within_period
from ..matching.clauses import breaks
from ..matching.dates import dates, periods
from ..matching.lexicon import NEGATIONS
from ..matching.match import SHORT, Match
from ..matching.replies import polarity
from ..matching.terms import is_capitalised, number, terms
from ..text import Text, once_per_text

Measures = dict[str, float]
_ASKS = {
    "asks_who": re.compile(r" (?:who|whom|whose) "),
    "asks_when": re.compile(r"^ when | (?:what|which) (?:year|date|day|time|century|decade) "),
    "asks_where": re.compile(r" where "),
    "asks_amount": re.compile(r" how (?:many|much|long|old|far|tall|big|high|fast|deep) "),
    "asks_why": re.compile(
        r"^ (?:why|how (?:do|does|did|is|are|was|were|can)|explain|describe"
        r"|what (?:happen\w*|does)) "
        r"| (?:purpose|meaning|mean|function|role|difference|definition|cause|causes) "
    ),
}
_NO_NUMBERS: Measures = {
    **{"reference_numbers": 0, "numbers_met": -1, "other_numbers": -1},
    **{"number_gap": 1.0, "period_covers": False},
}
_FUZZED = 1500  # characters of the answer; fuzzy ratios cost the product of both lengths
_COMPARED = 6


def measure(comparison: Comparison) -> Measures:
    match = comparison.match
    return {
        **_recall(match),
        **_others(comparison),
        **_names(match),
        **_numbers(match),
        **_dates(match),
        **_position(match),
        **_answer(comparison),
        **_question(match.answer.question),
        **_passage(match),
    }


def _recall(match: Match) -> Measures:
    read, present, tokens = match.terms, match.answer.terms.present, match.reference.tokens
    wanted, missing = match.wanted, match.missing
    letters = sum(len(tokens[at]) for at in wanted)
    return {
        "contained": match.contained,
        "credit": match.share_met,  # recall, with other spellings
        "recall": match.recall,
        "recall_all": sum(key in present for key in read.keys) / len(read.keys),
        "recall_letters": 1 - sum(len(tokens[at]) for at in missing) / letters,
        "words_met": min(len(wanted) - len(missing), 6),
        "words_missing": min(len(missing), 8),
        "first_met": wanted[0] not in missing,
        "last_met": wanted[-1] not in missing,
        "likeness": max((likeness for likeness, _ in match.alike.values()), default=0.0),
        "echo": match.in_question,  # the question itself holds the reference
        "reference_words": min(len(tokens), 20),
        "reference_asked": 1 - len(wanted) / len(match.content),
        "reference_list": " and " in match.reference.padded,
        "reference_comma": "," in match.reference.clean,
    }


def _others(comparison: Comparison) -> Measures:
    """The evidence of all references together."""
    found, answer = comparison.matches, comparison.match.answer
    said = {answer.terms.keys[at] for at in answer.own_words}
    text = answer.text.padded[:_FUZZED]
    best = found[0]
    if best.share_met == 1:
        partial = token_set = 100.0
    else:
        forms = [match.reference.padded[:200] for match in found[:_COMPARED]]
        partial = max(fuzz.partial_ratio(form, text) for form in forms)
        token_set = fuzz.token_set_ratio(forms[0], text)
    return {
        "partial_ratio": partial / 100,
        "token_set_ratio": token_set / 100,
        "references": min(len(found), 12),
        "references_met": sum(match.share_met == 1 for match in found) / len(found),
        "mean_credit": sum(match.share_met for match in found) / len(found),
        "accepted_words": min(len(said & answer.accepted), 8),
        "precision": len(said & answer.accepted) / len(said) if said else 0.0,
        "any_date_differs": any(m.terms.numbers and different_date(m) for m in found[:_COMPARED]),
        "shortest_reference": min(12, *(len(match.content) for match in found)),
    }


def _names(match: Match) -> Measures:
    reference, text = match.reference, match.answer.text
    names = [at for at in match.wanted if is_capitalised(reference, at)]
    foreign = [
        at
        for at in match.answer.own_words[:60]
        if is_capitalised(text, at) and match.answer.terms.keys[at] not in match.answer.accepted
    ]
    first = match.mentions[0][0] if match.mentions else len(text.tokens)
    beside = {at + side for span in match.mentions for at, side in zip(span, (-1, 1), strict=True)}
    return {
        "reference_names": len(names) / len(match.wanted),
        "names_met": sum(at not in match.missing for at in names) / len(names) if names else -1,
        "rival_names": min(len(foreign), 10),  # names that no reference has
        "rival_names_first": min(sum(at < first for at in foreign), 6),
        "rival_name_beside": not beside.isdisjoint(foreign),
        "met_as_name": any(is_capitalised(text, start) for start, _ in match.mentions),
    }


def _numbers(match: Match) -> Measures:
    read, answer = match.terms, match.answer
    wanted = sorted(set(read.numbers).intersection(match.wanted))
    if not wanted:
        return _NO_NUMBERS
    said = (answer.terms.keys[at] for at in answer.terms.numbers[:50])
    given = [key for key in said if key not in answer.asked]
    lacking = [number(read.keys[at]) for at in wanted[:10] if at in match.missing]
    return {
        "reference_numbers": len(wanted) / len(match.wanted),
        "numbers_met": len(set(wanted).difference(match.missing)) / len(wanted),
        "other_numbers": min(sum(key not in read.present for key in given), 5),
        **_near_misses(lacking, given, answer.text),
    }


def _near_misses(lacking: list[float], given: list[str], answer: Text) -> Measures:
    gaps = [abs(ours - number(key)) / (abs(ours) or 1) for ours in lacking for key in given]
    return {
        "number_gap": min([1.0, *gaps]),
        "period_covers": any(low <= n <= high for n in lacking for low, high in periods(answer)),
    }


def _dates(match: Match) -> Measures:
    ours = dates(match.reference)
    pairs = list(product(ours[:5], dates(match.answer.text)[:20])) if ours else []
    years = [min(30, abs(int(a.year) - int(b.year))) for a, b in pairs if a.year and b.year]
    return {
        "year_gap": min(years, default=31),
        "date_parts": max((sum(map(bool, date[:3])) for date in ours), default=0),
        "date_agrees": any(a.agrees(b) for a, b in pairs),
        "reference_period": bool(periods(match.reference)),
        "within_period": within_period(match),
    }


def _position(match: Match) -> Measures:
    if not match.mentions:
        return {"place": -1, "words_before": -1, "sentence": -1, "longest_run": 0}
    text, first = match.answer.text, match.mentions[0][0]
    return {
        "place": first / len(text.tokens),
        "words_before": sum(at < first for at in match.answer.own_words[:30]),
        "sentence": min(4, sum(breaks(text, at) for at in range(1, min(first, 80) + 1))),
        "longest_run": min(6, max(last - start + 1 for start, last in match.mentions)),
    }


def _answer(comparison: Comparison) -> Measures:
    answer = comparison.match.answer
    asked = terms(answer.question)
    repeated = sum(asked.keys[at] in answer.terms.present for at in asked.content)
    return {
        "answer_words": min(len(answer.text.tokens), 150),
        "novel_words": min(len(answer.own_words), 60),  # not from the question
        "question_repeated": repeated / max(1, len(asked.content)),
        "declines": comparison.declines,
        "negates": not NEGATIONS.isdisjoint(answer.text.tokens[:30]),
    }


@once_per_text
def _question(question: Text) -> Measures:
    asks = {name: float(bool(pattern.search(question.padded))) for name, pattern in _ASKS.items()}
    return {**asks, "question_words": min(len(question.tokens), 25)}


def _passage(match: Match) -> Measures:
    """For a long reference: how much of it the answer covers, by distinct words."""
    read, answer = match.terms, match.answer
    wanted = {read.keys[at] for at in match.wanted}
    said = {answer.terms.keys[at] for at in answer.own_words}
    pairs = set(pairwise(read.keys))
    shared = len(wanted & answer.terms.present)
    return {
        "coverage": math.sqrt(shared / len(wanted)),
        "overlap": 2 * shared / (len(wanted) + max(shared, len(said))),
        "phrasing": math.sqrt(len(pairs & set(pairwise(answer.terms.keys))) / len(pairs))
        if len(pairs) > SHORT // 2
        else 0,
        "length_ratio": math.log(min(2.0, (len(said) + 1) / (len(wanted) + 1))),
        "same_reply": polarity(match.reference) is not None
        and polarity(match.reference) == polarity(answer.text),
    }
