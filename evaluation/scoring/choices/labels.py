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
    if _is_content(tokens, index):
        return False
    word, before, after = tokens.words[index], tokens.words[index - 1], tokens.words[index + 1]
    if word == "a" and is_number(after) and tokens.gap(index + 1) == " ":  # "a 30-day limit"
        return tokens.raw(index) == "A" and tokens.words[index + 2] in ("", ".", "\n")
    if word == "a" and after == ":" and index == 0 and _is_lone_capital(tokens, 2):
        return False  # the A of "Q: ... A: ..."
    if word == "i" and after == "," and tokens.words[index + 2] in ("for", "however", "too"):
        return False
    if not _is_spaced_word(after) or after in v.FOLLOWS_A_LABEL:
        return not (word == "i" and before in ("do", "am", "can", "should"))
    if word not in _ALSO_WORDS or tokens.phrase(index, index + 3) == " a b c ":
        return True
    if tokens.gap(index + 1).strip(" "):  # markup closes on it
        return True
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


def _is_content(tokens: Tokens, index: int) -> bool:
    """Vitamin C, 20 °C, B-cell, f(x), U.S., C. S. Lewis and their like."""
    words = tokens.words
    before, after = words[index - 1], words[index + 1]
    if before in v.TAKES_A_LETTER or before in ("+", "×", "−"):
        return True
    if (before, words[index], after) == ("[", "x", "]") and words[index - 2] in ("-", "\n", ""):
        return True
    if after in v.LETTER_TAKES and not (after == "=" and before in v.COPULA - {"is", "="}):
        return True
    unit = is_number(before) and words[index - 2] not in ("question", "q", "step")
    if unit or (is_number(after) and tokens.touches(index + 1)):
        return True
    if tokens.gap(index) in ("_", "_{", "'") and _is_spaced_word(before):
        return True
    if tokens.gap(index + 1) in ("_", "_{", "'") and after.isalnum():
        return after not in ("dir", "dır", "dur")  # Turkish: B'dir, "it is B"
    if after == "(" and tokens.touches(index + 1) and tokens.raw(index).islower():
        return True
    if before == "(" and tokens.touches(index - 1):  # a function's argument
        name = words[index - 2]
        return _is_spaced_word(name) and len(name) < 4 and name not in v.COPULA
    if after in ("-", ".", "&", "/") and tokens.touches(index + 1):
        if tokens.touches(index + 2) and _is_spaced_word(words[index + 2]):
            return _joins_a_word(tokens, index + 1, index + 2)
        if after == "." and _is_initial(tokens, index):
            return True
    if before in ("-", ".", "/") and tokens.touches(index) and tokens.touches(index - 1):
        return _is_spaced_word(words[index - 2]) and _joins_a_word(tokens, index - 1, index - 2)
    return False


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
