"""What little must be known of a text's language."""

import re

from ..text import Text
from .lexicon import words

_ENGLISH = words("what which who how where when why of and is was are were does did the")
# Small words of the languages that write 1.500 for fifteen hundred, and that English lacks.
_DECIMAL_COMMA = words(
    "der das ist sind wie und viel viele wieviel ein eine beträgt kostet el los las es cuántos "
    "cuántas cuánto cuál que les est sont combien une quel quelle il è quanti quanto quante sono "
    "é são quantos quantas uma het een hoeveel zijn berapa adalah kaç hur är hvor ile jest nhiêu là"
)
_CASE_ENDING = re.compile(
    "[ie]?(?:ss|ll|st|lt)[aä]|(?:ii|aa|ää|ee|oo|uu|i)n|i[eu]|z?e|[ěyuia]|o[wv]i|[eo]m|ach|ech"
    "|b[ae]n|[eoö]n|[dt][ae]n?|[dt][iu]r|n?[iu]n|o?je|ā|[ie]s|[аеиуыюі]|о[ийм]|ем|ах"
)


def is_english(question: Text) -> bool:
    """A question too short to tell is taken to be."""
    foreign = not question.clean.isascii() or len(question.tokens) > 3
    return not foreign or not _ENGLISH.isdisjoint(question.tokens)


def has_decimal_comma(question: Text, answer: Text) -> bool:
    said = {*question.tokens, *answer.tokens[:200]}
    return len(said & _DECIMAL_COMMA) > len(said & _ENGLISH)


def is_inflected(name: str, word: str) -> bool:
    """Whether `word` is the name in another case: Krakowie, Praze, Helsingissä."""
    for changed in range(3):  # a stem's last letters may give way to others
        stem = name[: len(name) - changed]
        if len(stem) >= 3 + (changed > 0 and len(name) > 5) and word.startswith(stem):
            rest = word[len(stem) :]
            if _CASE_ENDING.fullmatch(rest) or (changed and _CASE_ENDING.fullmatch(rest[1:])):
                return True
    return False
