"""Every place where an answer names options, by label, by text or by both."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from . import vocabulary as v
from .labels import is_marked, label_matches, unusual_labels
from .option_texts import text_matches
from .pick import LETTERS
from .tokens import Tokens, is_number

CLAUSE_END = frozenset({"", "\n", "because", "since", *".,;:!?()]-|"})
_BETWEEN = frozenset(".:-,(=")
_GLOSS = (" , which is ", " , i . e . ", " , i . e . , ", " , that is , ", " , namely ", " , or ")


@dataclass(slots=True)
class Mention:
    start: int  # token indices, brackets included
    stop: int
    letters: str
    label: bool = False
    text: bool = False
    marked: bool = False  # beyond doubt a label
    loose: bool = False  # a short form, or a small letter: it counts only with a cue
    conflict: bool = False  # the label is one option's and the text another's


def find_mentions(tokens: Tokens, choices: tuple[str, ...], asked: frozenset[str]) -> list[Mention]:
    found: list[Mention] = []
    for mention in _singles(tokens, choices):
        if not (found and _absorb(tokens, found[-1], mention, asked)):
            found.append(mention)
    return found


def _singles(tokens: Tokens, choices: tuple[str, ...]) -> list[Mention]:
    in_range = LETTERS[: len(choices)]
    labels = {start: (stop, x) for start, stop, x in label_matches(tokens, len(choices))}
    found = list(_by_text(tokens, choices, labels))
    found += (_by_label(tokens, start, *rest, in_range) for start, rest in labels.items())
    if not found:
        unusual = unusual_labels(tokens, len(choices))
        found = [Mention(*place, label=True, loose=len(place[2]) > 1) for place in unusual]
    return sorted((_widened(tokens, mention) for mention in found), key=attrgetter("start"))


def _by_text(
    tokens: Tokens, choices: tuple[str, ...], labels: dict[int, tuple[int, str]]
) -> Iterator[Mention]:
    """A letter inside an option's text is taken out of `labels`."""
    for start, stop, letters, whole in text_matches(tokens, choices):
        if stop - start > 1 or _letter_is_text(
            tokens, start, letters, labels, LETTERS[: len(choices)]
        ):
            for index in range(start, stop):
                labels.pop(index, None)
            loose = not whole and is_number(tokens.words[start])
            yield Mention(start, stop, letters, text=True, loose=loose)


def _by_label(tokens: Tokens, start: int, stop: int, letter: str, in_range: str) -> Mention:
    marked = stop - start > 1 or is_marked(tokens, start)
    unsure = tokens.raw(start).islower() or tokens.gap(start).endswith("$")
    loose = letter not in in_range or (unsure and not marked)
    return Mention(start, stop, letter, label=True, marked=marked, loose=loose)


def _letter_is_text(
    tokens: Tokens, index: int, letters: str, labels: dict[int, tuple[int, str]], in_range: str
) -> bool:
    """Where an option is itself a letter (blood group B), a label comes first."""
    word = tokens.words[index]
    if len(word) > 1 or not tokens.raw(index).isalpha():
        return True
    if index not in labels:
        return word not in "ai" or not tokens.words[index + 1].isalpha()
    own_label = labels.get(index - 2, (0, "?"))[1] in letters
    return labels[index][1] not in in_range or (own_label and tokens.words[index - 1] in ".:()-")


def _widened(tokens: Tokens, mention: Mention) -> Mention:
    words = tokens.words
    if words[mention.stop] in (")", "]"):
        if words[mention.start - 1] in ("(", "["):
            mention.start -= 1
            mention.stop += 1
        elif mention.label:
            mention.stop += 1
    if mention.label and words[mention.start - 1] in v.LABEL_NOUN:
        chosen = words[mention.start - 2] in v.RIGHT
        mention.start -= not chosen
    return mention


def _absorb(tokens: Tokens, first: Mention, second: Mention, asked: frozenset[str]) -> bool:
    """Make one mention of "B. Jupiter" or "Jupiter (B)"."""
    if first.label == second.label or (first.label and first.text):
        return False
    between = tokens.words[first.stop : min(second.start, first.stop + 7)]
    label, text = (first, second) if first.label else (second, first)
    adjacent = len(between) <= 2 and _BETWEEN.issuperset(between)
    if label.letters in text.letters:
        if not adjacent and between != ["\n"] and f" {' '.join(between)} " not in _GLOSS:
            return False
        first.letters = label.letters
    elif adjacent and _clash(tokens, first, second, asked):
        first.letters, first.conflict = label.letters + text.letters, True
    else:
        return False
    first.stop = second.stop + ("(" in between and tokens.words[second.stop] == ")")
    first.label = first.text = first.marked = True
    first.loose = False
    return True


def _clash(tokens: Tokens, first: Mention, second: Mention, asked: frozenset[str]) -> bool:
    between, after = tokens.words[first.stop : second.start], tokens.words[second.stop]
    if second.loose:
        return False
    if second.label:  # "Sydney (C)", but not "Sydney. (C) is..." nor "Not Sydney, C"
        return second.marked and "." not in between and (after in CLAUSE_END or not between)
    if _stands_apart(tokens, first, second):
        return False
    return (not between and first.marked) or _only_answers(tokens, second.stop, asked)


def _stands_apart(tokens: Tokens, label: Mention, text: Mention) -> bool:
    between, after = tokens.words[label.stop : text.start], tokens.words[text.stop]
    if (label.loose and not between) or (
        "," in between and tokens.words[label.start - 1] in v.NEGATION
    ):
        return True
    # "B. Africa (A) is smaller": that text has a label of its own.
    labelled = after == "(" and tokens.words[text.stop + 1] == text.letters.lower()
    return (
        labelled or after == "?" or bool(v.REJECTED.match(tokens.phrase(text.stop, text.stop + 8)))
    )


def _only_answers(tokens: Tokens, start: int, asked: frozenset[str]) -> bool:
    """ "C. Sydney is the capital" clashes; "C. Sydney is only the largest city" does not."""
    rest = tokens.words[start : start + 15]
    telling = (word for word in rest if word in CLAUSE_END or not (word in asked or word in v.STOP))
    return next(telling, "more") in CLAUSE_END


def join_lists(tokens: Tokens, mentions: list[Mention]) -> list[Mention]:
    """Make one mention of "B or C", and of "A, B and D"."""
    joined: list[Mention] = []
    closed = False  # a conjunction has been passed, so a comma starts something new
    for mention in mentions:
        link = _link(tokens, joined[-1], mention) if joined else None
        if link is None or (closed and link == ","):
            joined.append(mention)
            closed = False
            continue
        last = joined[-1]
        last.letters += "".join(x for x in mention.letters if x not in last.letters)
        last.stop, closed = mention.stop, link != ","
        last.loose &= mention.loose
    return joined


def _link(tokens: Tokens, first: Mention, second: Mention) -> str | None:
    if second.start - first.stop > 7 or (second.loose and second.label and not first.loose):
        return None
    found = v.JOINER.fullmatch(tokens.phrase(first.stop, second.start).replace("  ", " "))
    if found is None:
        return None
    if found["word"] not in (None, "and") or found["hedge"]:
        return "or"
    if _starts_a_clause(tokens, first, second, bool(found["word"])):
        return None
    return found["word"] or _comma(tokens, first, second)


def _starts_a_clause(tokens: Tokens, first: Mention, second: Mention, with_and: bool) -> bool:
    """As the C of "B, and C is wrong", but not the D of "A, C, and D apply"."""
    between, after = tokens.words[first.stop : second.start], tokens.words[second.stop]
    if after in _SINGULAR:
        return bool(between)
    verb = after.replace("'", "").isalpha() and after not in CLAUSE_END | _PLURAL
    return verb and "," in between and not (with_and and len(first.letters) > 1)


def _comma(tokens: Tokens, first: Mention, second: Mention) -> str | None:
    """Not for "Not A, B.", nor for "It is B, A and C are wrong."."""
    before, between = tokens.words[first.start - 1], tokens.words[first.stop : second.start]
    rest = tokens.words[second.stop : second.stop + 6]
    listed = between == [","] or (not between and first.label and second.label)
    corrects = before in v.NEGATION and rest[0] in ("", ".", "!", "\n")
    return "," if listed and not corrects and not (before == "is" and "are" in rest) else None


_PLURAL = v.words("are were both all and or nor can seem do don't aren't have 都 均 皆 两 三 项")
_SINGULAR = v.words("is was isn't has does doesn't")
