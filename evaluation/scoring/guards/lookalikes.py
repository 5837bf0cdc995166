"""Another thing, with a name like the reference's. An entailment model is weak on these."""

from rapidfuzz.distance import Indel

from ..matching.clauses import quoted
from ..matching.lexicon import FUNCTION_WORDS, NEGATIONS, OPPOSITES, TITLES, words
from ..matching.match import SHORT, Match, Run
from ..matching.spelling import same_given_name
from ..matching.terms import is_capitalised, key_of
from .base import SOFT, Conflict, is_foreign, is_unaccepted

_QUALIFIERS = words(
    "north south east west northern southern eastern western central inner outer upper lower new "
    "equatorial french british papua baja little"
)
_GENERIC = _QUALIFIERS | words(
    "sea ocean lake river mount mountain mountains island islands city united saint king queen "
    "kingdom republic empire desert gulf bay strait canal valley falls forest park bridge tower "
    "palace castle university college war battle treaty great"
)
_GROUPS = [frozenset(map(key_of, group)) for group in OPPOSITES]
_RANKS = words("emperor empress justice judge senator governor captain admiral chancellor")
_NO_NAME = FUNCTION_WORDS | TITLES | NEGATIONS | _RANKS
_JOINS = words("和 与 及 と")
_SIGNS = "+#♭"
_REVERSING = ("un", "in", "im", "il", "ir", "non", "dis")


def other_name(match: Match) -> Conflict | None:
    if len(match.terms.keys) > SHORT:
        return None
    if match.answer.terms.present.isdisjoint(match.terms.keys) and not match.alike:
        tests = [_without_sign, _longer_word]
    elif match.contained:
        tests = [_longer_name]
    elif _is_unspaced(match):
        tests = [_other_characters]
    else:
        tests = [_without_sign, _lookalike, _substitute, _other_ending, _other_pair, _shorter_name]
    for test in tests:
        if found := test(match):
            given = quoted(match.answer.text, *found)
            return Conflict(f"It names {given}, not “{match.reference.clean}”.", SOFT)
    return None


def opposed(one: str, other: str) -> bool:
    if one == other:
        return False
    short, long = sorted((one, other), key=len)
    if len(short) > 3 and long.endswith(short) and long.removesuffix(short) in _REVERSING:
        return True
    return any(one in group and other in group for group in _GROUPS)


def _longer_name(match: Match) -> Run | None:
    """As "West Virginia" for "Virginia", or "Guinea-Bissau" for "Guinea"."""
    longer = [_extended(match, *mention) for mention in match.mentions]
    placed = " where " in match.answer.question.padded  # there, a part of the place will do
    return longer[0] if longer and all(longer) and not placed else None


def _extended(match: Match, first: int, last: int) -> Run | None:
    text, named = match.answer.text, is_capitalised(match.reference, 0)
    lead = text.tokens[first - 1] if first and text.before(first) in (" ", "-") else ""
    if lead in ("non", "anti"):
        return first - 1, last
    hyphens = len(match.terms.keys) == 1
    beside = {
        first - 1: lead in _QUALIFIERS or (hyphens and first and text.before(first) == "-"),
        last + 1: hyphens and last + 1 < len(text.tokens) and text.before(last + 1) == "-",
    }
    at = next((at for at, joined in beside.items() if joined and _is_new_name(match, at)), None)
    return (min(at, first), max(at, last)) if named and at is not None else None


def _is_new_name(match: Match, at: int) -> bool:
    text = match.answer.text
    return is_unaccepted(match, at) and (is_capitalised(text, at) or text.clean.islower())


def _shorter_name(match: Match) -> Run | None:
    """As "York" for "New York", or "an ocean" for the Pacific."""
    tokens, size = match.reference.tokens, len(match.answer.text.tokens)
    if not match.missing or size > 3 or not is_capitalised(match.reference, 0):
        return None
    qualified = match.missing == [0] and tokens[0] in _QUALIFIERS and len(tokens) == 2
    met = {tokens[at] for at in set(match.content).difference(match.missing)}
    return (0, size - 1) if qualified or set() < met <= _GENERIC else None


def _longer_word(match: Match) -> Run | None:
    """As "pupil" for "pup"."""
    word, answer = match.reference.normal, match.answer
    if not match.missing or len(answer.own_words) > 2 or not (len(word) > 2 and word.isascii()):
        return None
    return next(((at, at) for at in answer.own_words if word in answer.text.tokens[at]), None)


def _without_sign(match: Match) -> Run | None:
    """As "C major" for "C# major"."""
    for ours in (match.reference.tokens[at] for at in match.missing):
        bare = ours.rstrip(_SIGNS)
        for at, token in enumerate(match.answer.text.tokens[:200] if 0 < len(bare) <= 2 else ()):
            if token != ours and token.rstrip(_SIGNS) == bare != "a":
                return at, at
    return None


def _is_unspaced(match: Match) -> bool:
    """Whether the reference is in a script where each character is a token."""
    first = match.reference.tokens[0]
    joined = len(match.reference.tokens) > 1 and not match.reference.before(1)
    return joined and len(first) <= 3 and first[0].isalpha() and not first.isascii()


def _other_characters(match: Match) -> Run | None:
    """There a name must stand whole, or lack only its ending."""
    keys, given = match.terms.keys, match.answer.terms
    if len(keys) > 8 or (not match.missing and not _JOINS.isdisjoint(keys)):
        return None
    stem = " ".join(keys[: max(2, len(keys) - 1 - len(keys) // 4)])
    shortened = f" {stem} " in given.padded and len(given.keys) != len(keys)
    if shortened or (len(given.keys) > 1 and given.padded in match.terms.padded):
        return None
    for at, key in enumerate(keys):
        for place in match.answer.places(key)[-1:]:
            return max(0, place - at), min(len(given.keys), max(0, place - at) + len(keys)) - 1
    return None


def _lookalike(match: Match) -> Run | None:
    """As "Austria" for "Australia": with one word to go on, close is not enough."""
    alone = len(match.wanted) == 1 or (not match.met and len(match.answer.text.tokens) == 1)
    for ours, (_, key) in match.alike.items():
        theirs = match.answer.places(key)[0]
        old, new = match.reference.tokens[ours], match.answer.text.tokens[theirs]
        korean = "가" <= old[0] <= "힣" and old[0] != new[0]  # a syllable is much of a name
        if opposed(old, new) or korean or (alone and _is_another_word(match, ours, theirs)):
            return theirs, theirs
    return None


def _is_another_word(match: Match, ours: int, theirs: int) -> bool:
    """A script without case may join particles to the word, so there close must do."""
    old, text = match.reference.tokens[ours], match.answer.text
    as_a_name = old in text.tokens[theirs] or is_capitalised(text, theirs)
    named = is_capitalised(match.reference, ours) and as_a_name
    terse = len(match.answer.own_words) <= 2
    return old.islower() and is_foreign(match, theirs) and (named or terse)


def _other_ending(match: Match) -> Run | None:
    """As "United Arab Emirates": a name, and little else, that lacks the reference's last word."""
    text, reference = match.answer.text, match.reference
    last, end = match.wanted[-1], len(text.tokens) - 1
    if last not in match.missing or last in match.alike or match.content[0] not in match.met:
        return None
    if end > len(reference.tokens) + 1 or "," in reference.clean + text.clean:
        return None
    names = is_capitalised(reference, last) and is_capitalised(text, end)
    return (0, end) if names and is_unaccepted(match, end) else None


def _other_pair(match: Match) -> Run | None:
    """As "Hugo Boss" for "Victor Hugo"."""
    pairs = len(match.answer.text.tokens) == len(match.reference.tokens) == 2
    named = any(_is_new_name(match, at) for at in match.answer.own_words[:2])
    named &= is_capitalised(match.reference, 0)
    return (0, 1) if pairs and named and match.missing == [0] and not match.alike else None


def _substitute(match: Match) -> Run | None:
    """As "Mount Kilimanjaro" for "Mount Everest": a word of the name gives way to another."""
    keys, given = match.terms.keys, match.answer.terms.keys
    beside = [(ours, side) for ours in match.missing for side in (-1, 1)]
    for ours, side in (pair for pair in beside if sum(pair) in match.content):
        for anchor in match.answer.places(keys[ours + side])[:20]:
            theirs = anchor - side
            new = 0 <= theirs < len(given) and given[theirs] not in match.terms.present
            joined = new and match.answer.text.before(max(anchor, theirs)) in (" ", "-")
            if joined and (opposed(keys[ours], given[theirs]) or _replaces(match, ours, theirs)):
                return min(anchor, theirs), max(anchor, theirs)
    return None


def _replaces(match: Match, ours: int, theirs: int) -> bool:
    reference, text = match.reference, match.answer.text
    old, new = reference.tokens[ours], text.tokens[theirs]
    if new in _NO_NAME or old in _RANKS or same_given_name(old, new):
        return False
    bare = len(match.answer.terms.content) == len(reference.tokens) == 2
    if not (bare or is_foreign(match, theirs)):
        return False
    names = is_capitalised(reference, ours) and is_capitalised(text, theirs)
    terse = ours == 0 and len(match.answer.own_words) <= len(match.wanted)
    if len(match.content) != 2:
        return names and terse and match.missing == [0] and not match.alike
    return (
        match.alike.get(ours, (0.0, ""))[0] < 0.8 if names else bare or terse or _rhymes(old, new)
    )


def _rhymes(old: str, new: str) -> bool:
    """Common nouns have synonyms, so in a sentence only a similar word tells: monoxide, dioxide."""
    return old[-3:] == new[-3:] and Indel.normalized_similarity(old, new) > 0.55
