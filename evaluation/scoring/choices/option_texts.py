"""Where an answer names an option by its text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from .pick import LETTERS
from .tokens import Tokens, is_number
from .vocabulary import ANSWER, CONCLUSION, FILLER, NEGATION, STOP, words

_SOFT = frozenset(",-")  # writers differ in these, inside one name
_OPERATORS = frozenset("+×^√−")
_MAKES_ANOTHER = words("new north south east west non anti")
_NO_NAME = STOP | FILLER | NEGATION | CONCLUSION | ANSWER
_FULL_NAME = re.compile(r"[A-Z]\S+(?: \S+){0,2} [A-Z]\S+")
Stems = tuple[str, ...]
_LONGEST = 60  # tokens; a longer option is known by its start


@dataclass(slots=True)
class _Node:
    next: dict[str, "_Node"] = field(default_factory=dict)
    whole: str = ""  # the letters of the options that read so
    short: str = ""  # and of those that may be shortened so


def text_matches(tokens: Tokens, choices: tuple[str, ...]) -> Iterator[tuple[int, int, str, bool]]:
    """Start, stop, letters and whether the text is whole, for each longest match."""
    root = _index(choices)
    stems = [_stem(word) for word in tokens.words]
    stop = 0
    for start in range(tokens.count):
        if start < stop or stems[start] not in root.next:
            continue
        end, node = _longest(root, stems, start)
        if node is None or _is_part_of_more(tokens, start, end):
            continue
        if node.whole:
            stop = end
            yield start, end, _as_written(tokens, start, end, node.whole, choices), True
        elif len(node.short) == 1 and _is_short_for(tokens, start, end, node.short, choices):
            stop = end
            yield start, end, node.short, False


def _longest(root: _Node, stems: list[str], start: int) -> tuple[int, _Node | None]:
    best: tuple[int, _Node | None] = (start, None)
    node = root
    for index in range(start, min(start + 2 * _LONGEST, len(stems))):
        if stems[index] in _SOFT and stems[index] not in node.next:
            continue
        if stems[index] not in node.next:
            break
        node = node.next[stems[index]]
        if node.whole or node.short:
            best = (index + 1, node)
    return best


def _is_part_of_more(tokens: Tokens, start: int, stop: int) -> bool:
    before, after = tokens.words[start - 1], tokens.words[stop]
    if before in _MAKES_ANOTHER or not _OPERATORS.isdisjoint((before, after)):
        return True
    if before == "-" and tokens.touches(start) and tokens.touches(start - 1):
        return len(tokens.words[start - 2]) > 1 and tokens.raw(start - 1) == "-"
    if is_number(after) and tokens.touches(stop):  # vitamin B12
        return True
    return stop - start == 1 and _is_another_number(tokens, start)


def _is_another_number(tokens: Tokens, at: int) -> bool:
    before, after = tokens.words[at - 1], tokens.words[at + 1]
    if tokens.raw(at).lower() == "one":  # as in "a hard one"
        return before not in ("", "is", ":", "\n", "only", "just") or after == "of"
    glued = tokens.touches(at) and before.isascii() and before.isalpha()
    scaled = after in ("hundred", "thousand", "million", "billion")
    return is_number(tokens.words[at]) and (glued or scaled)


def _is_short_for(
    tokens: Tokens, start: int, stop: int, letter: str, choices: tuple[str, ...]
) -> bool:
    """A short form must not come with another unit, or another first name."""
    if is_number(tokens.words[start]):
        return tokens.words[stop] in ("", ".", "\n", ")", "!", "because")
    first_name = choices[LETTERS.index(letter)].partition(" ")[0]
    if first_name in (tokens.raw(start - 2), tokens.raw(start - 3)):  # round a middle name
        return True
    return not any(
        tokens.raw(index).istitle() and len(word) > 1 and word not in _NO_NAME and "'" not in word
        for index, word in ((start - 1, tokens.words[start - 1]), (stop, tokens.words[stop]))
    )


def _as_written(tokens: Tokens, start: int, stop: int, tied: str, choices: tuple[str, ...]) -> str:
    """Of options that differ only in case or form (`Aa`, `AA`; `2/4`, `1/2`), the one written."""
    if len(tied) == 1:
        return tied
    written = tokens.text[tokens.starts[start] : tokens.ends[stop - 1]]
    for form in (str.strip, str.casefold):
        same = [x for x in tied if form(choices[LETTERS.index(x)].rstrip(".")) == form(written)]
        if same:
            return "".join(same)
    return tied


@lru_cache(maxsize=256)
def _index(choices: tuple[str, ...]) -> _Node:
    root = _Node()
    stems = [_stems(choice) for choice in choices]
    uses = Counter(stem for option in stems for stem in set(option))
    for letter, choice, option in zip(LETTERS, choices, stems, strict=False):
        _node(root, option).whole += letter
        for form in set(_short_forms(choice, option, uses)):
            _node(root, form).short += letter
    return root


def _node(root: _Node, stems: tuple[str, ...]) -> _Node:
    for stem in stems:
        if stem not in root.next:
            root.next[stem] = _Node()
        root = root.next[stem]
    return root


def _short_forms(choice: str, stems: Stems, uses: Counter[str]) -> Iterator[Stems]:
    if 1 < len(stems) < 12:
        yield from _trimmed(choice, stems)
        yield from _main_word(choice, stems, uses)


def _trimmed(choice: str, stems: Stems) -> Iterator[Stems]:
    if stems[0] in ("the", "a", "an", "both") and stems[1] not in ("and", "or", "only"):
        yield stems[1:]
    if "(" in stems[1:] and stems[-1] == ")" and " (" in choice:
        yield stems[: stems.index("(", 1)]
    if stems[0] in ("all", "none") and stems[1] == "of":
        for rest in ("the above", "these", "them", "the options", "the choices"):
            yield (stems[0], "of", *_stems(rest))


def _main_word(choice: str, stems: Stems, uses: Counter[str]) -> Iterator[Stems]:
    """A number without its unit or its "x ="; a surname, or "Baikal" among lakes."""
    if len(stems) > 4:
        return
    numbers = tuple(filter(is_number, stems))
    if len(numbers) == 1 and (stems[0] == numbers[0] or "=" in stems):
        yield numbers
    own = [stem for stem in stems if uses[stem] == 1 and stem not in STOP][-1:]
    if _FULL_NAME.fullmatch(choice) and len("".join(own)) > 3 and _MAKES_ANOTHER.isdisjoint(own):
        yield tuple(own)


def _stems(choice: str) -> tuple[str, ...]:
    tokens = Tokens(choice[:2000])
    found = [_stem(word) for word in tokens.words[: tokens.count]]
    while found and found[-1] in (".", "\n"):
        found.pop()
    # A last hyphen has meaning: blood group A-, the ion Cl-.
    kept = [stem for stem in found[:-1] if stem not in _SOFT] + found[-1:]
    return tuple(kept[:_LONGEST])


def _stem(word: str) -> str:
    return word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "'" else word
