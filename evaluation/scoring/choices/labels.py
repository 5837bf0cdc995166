"""Where an answer names an option by its label, and where a letter is something else."""

from collections.abc import Iterator

from . import vocabulary as v
from .pick import LETTERS
from .tokens import Tokens, is_number

# Look-alikes from Cyrillic and Greek keyboards, and the Arabic order of labels.
_FOREIGN = dict(zip("авсеαβأبجد", "ABCEABABCD", strict=True))
_LABELS = {letter.lower(): letter for letter in LETTERS} | _FOREIGN
_ALSO_WORDS = frozenset("aieoyuwzавс")
_ORDINALS = {
    word: place for place, word in enumerate(("first", "second", "third", "fourth", "fifth"))
}
_TIES = ("_", "_{", "'")
_NAMES_A_LABEL = v.LABEL_NOUN | v.ANSWER


def label_matches(tokens: Tokens, size: int) -> Iterator[tuple[int, int, str]]:
    """Start, stop and letter of each label; the letter may lie past the last option."""
    words = tokens.words
    for index in range(tokens.count):
        word = words[index]
        if word in _LABELS:
            if _is_label(tokens, index):
                yield index, index + 1, _LABELS[word]
        elif words[index + 1] in ("option", "choice") and word in _ORDINALS:
            yield index, index + 2, LETTERS[_ORDINALS[word]]
        elif word == "last" and words[index + 1] in ("option", "choice"):
            yield index, index + 2, LETTERS[size - 1]


def unusual_labels(tokens: Tokens, size: int) -> Iterator[tuple[int, int, str]]:
    """Forms that count only where nothing else names an option: "option 2", and "BC"."""
    for index, word in enumerate(tokens.words):
        if word.isdecimal() and tokens.words[index - 1] in ("option", "choice"):
            if len(word) < 3 and 0 < int(word) <= size:
                yield index - 1, index + 1, LETTERS[int(word) - 1]
        elif 1 < len(word) <= size and (raw := tokens.raw(index)).isupper():
            in_order = "".join(letter for letter in LETTERS[:size] if letter in raw)
            if raw == in_order:
                yield index, index + 1, raw


def is_marked(tokens: Tokens, index: int) -> bool:
    """Whether brackets, bold type or a word such as "option" set the letter off as a label."""
    before, after = tokens.words[index - 1], tokens.words[index + 1]
    return (
        before in v.LABEL_NOUN
        or (after in (")", "]") and tokens.touches(index + 1))
        or (tokens.gap(index).endswith("**") and tokens.gap(index + 1).startswith("**"))
    )


def _is_label(tokens: Tokens, index: int) -> bool:
    if any(test(tokens, index) for test in (_is_a_term, _is_a_symbol, _is_joined)):
        return False
    word, after = tokens.words[index], tokens.words[index + 1]
    if word in "ai" and (settled := _as_a_or_i(tokens, index)) is not None:
        return settled
    if not _is_spaced_word(after) or after in v.FOLLOWS_A_LABEL or word not in _ALSO_WORDS:
        return True
    closed = tokens.gap(index + 1).strip(" ")  # by markup
    return (
        bool(closed) or tokens.phrase(index, index + 3) == " a b c " or _is_no_word(tokens, index)
    )


def _as_a_or_i(tokens: Tokens, index: int) -> bool | None:
    """Where the next token settles it."""
    before, word, after, later = (tokens.words[index + step] for step in range(-1, 3))
    if word == "i":
        aside = after == "," and later in ("for", "however", "too")
        ends = not _is_spaced_word(after) or after in v.FOLLOWS_A_LABEL
        return False if aside or (ends and before in ("do", "am", "can", "should")) else None
    if is_number(after) and tokens.gap(index + 1) == " ":  # "a 30-day limit"
        return tokens.raw(index) == "A" and later in ("", ".", "\n")
    return False if (index, after) == (0, ":") and _is_lone_capital(tokens, 2) else None  # "A: B"


def _is_no_word(tokens: Tokens, index: int) -> bool:
    """For a letter that is a word too, with a word after it."""
    word, before, after = tokens.words[index], tokens.words[index - 1], tokens.words[index + 1]
    if tokens.raw(index).islower():
        return word == "a" and before in _NAMES_A_LABEL and after in v.FOLLOWS_A
    if before in v.LABEL_NOUN:
        return word != "i" or tokens.words[index - 2] not in ("the", "only", "which")
    # Inside a sentence, the article would have been written small.
    return word != "i" and (after in v.FOLLOWS_A or before.isalpha() or before == "it's")


def _is_lone_capital(tokens: Tokens, index: int) -> bool:
    index += tokens.words[index] == "("
    ends = tokens.words[index + 1] in ("", ".", ")", "\n")
    return ends and tokens.words[index] in _LABELS and tokens.raw(index).isupper()


def _is_a_term(tokens: Tokens, index: int) -> bool:
    """Vitamin C, 20 °C, T cell, and the tick of a list."""
    earlier, before, word, after = (tokens.words[index + step] for step in range(-2, 2))
    if before in v.TAKES_A_LETTER or before in ("+", "×", "−"):
        return True
    if (before, word, after) == ("[", "x", "]") and earlier in ("-", "\n", ""):
        return True
    unit = is_number(before) and earlier not in ("question", "q", "step")
    stated = after == "=" and before in v.COPULA - {"is", "="}
    return unit or (after in v.LETTER_TAKES and not stated)


def _is_a_symbol(tokens: Tokens, index: int) -> bool:
    """B12, x_1, f(x) and their like."""
    earlier, before, _, after = (tokens.words[index + step] for step in range(-2, 2))
    if tokens.gap(index) in _TIES and _is_spaced_word(before):
        return True
    if tokens.gap(index + 1) in _TIES and after.isalnum():
        return after not in ("dir", "dır", "dur")  # Turkish: B'dir, "it is B"
    if tokens.touches(index + 1) and (
        is_number(after) or (after == "(" and tokens.raw(index).islower())
    ):
        return True
    return before == "(" and tokens.touches(index - 1) and _is_a_function(earlier)


def _is_a_function(name: str) -> bool:
    return _is_spaced_word(name) and len(name) < 4 and name not in v.COPULA


def _is_joined(tokens: Tokens, index: int) -> bool:
    """B-cell, U.S. and C. S. Lewis."""
    earlier, before, _, after, later = (tokens.words[index + step] for step in range(-2, 3))
    if after in ("-", ".", "&", "/") and tokens.touches(index + 1):
        if tokens.touches(index + 2) and _is_spaced_word(later):
            return _joins_a_word(tokens, index + 1, index + 2)
        if after == "." and _is_initial(tokens, index):
            return True
    tied = before in ("-", ".", "/") and tokens.touches(index) and tokens.touches(index - 1)
    return tied and _is_spaced_word(earlier) and _joins_a_word(tokens, index - 1, index - 2)


def _joins_a_word(tokens: Tokens, link: int, other: int) -> bool:
    mark, word = tokens.raw(link), tokens.words[other]
    if mark == ".":
        return len(word) == 1
    if mark == "-":
        return tokens.raw(other).islower() and word not in _NAMES_A_LABEL | v.COPULA
    return mark != "—" and (len(word) > 1 or word == "n" or tokens.raw(other).islower())


def _is_initial(tokens: Tokens, index: int) -> bool:
    words = tokens.words
    if words[index + 2] in ("coli", "elegans", "difficile"):
        return True
    second = tokens.raw(index + 2).isupper() and len(words[index + 2]) == 1
    if second and words[index + 3] == "." and words[index + 2] not in "abcd":
        return tokens.raw(index + 4).istitle()
    if words[index - 1] in _NAMES_A_LABEL | v.COPULA | {"\n", "", "not"}:
        return False
    named_before = tokens.raw(index - 1).istitle() and words[index - 1] not in v.FILLER
    cued = words[index - 1] in v.CHOOSE | v.CONCLUSION | v.NEGATION
    return named_before and not cued and tokens.raw(index + 2).istitle()


def _is_spaced_word(word: str) -> bool:
    return word[:1].isalpha() and word[0] < "\u0e00"
