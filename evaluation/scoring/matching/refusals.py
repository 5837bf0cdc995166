"""Wording with which an answer declines."""

import re

from ..text import Text
from .lexicon import words

_DECLINES = re.compile(
    r" (?:(?:i|we|im|ive)(?: am| really| simply| honestly| just| still| currently)? "
    r"(?:(?:do not|dont|did not|didnt) (?:know|have|recall|remember|find|understand)"
    r"|(?:cannot|can not|cant|could not|couldnt|wont|will not"
    r"|(?:was |wasnt )?(?:not )?(?:un)?able to) "
    r"(?:\w+ly )?(?:answer|help|assist|provide|find|say|tell|give|determine|verify|confirm|access"
    r"|comply|share|do|recall|remember|locate|identify|discuss|reply|respond)"
    r"|not (?:sure|certain|aware|familiar)|unsure|(?:have )?no (?:idea|information|comment|way)"
    r"|(?:must |have to )?(?:decline|refuse))"
    r"|(?:not enough|insufficient) (?:information|context|data)"
    r"|no (?:idea|information|answer|comment)"
    r"|(?:cannot|cant|can not) be (?:determined|answered)"
    r"|(?:impossible|not possible|unable) to (?:say|determine|answer|know|tell|provide)"
    r"|(?:context|documents?|passages?|text|results|sources?|information|data|filings?|excerpts?"
    r"|statements?|evidence|report)(?: (?:you |youve |you have )?(?:provided|given|shared))? "
    r"(?:do|does|did)(?: not|nt) (?:\w+ly )?(?:contain|include|mention|provide|say|specify|give)"
    r"|(?:not|isnt|arent) (?:\w+ly )?(?:provided|given|available|mentioned|included|specified)"
    r" in (?:provided |given )?(?:context|documents?|passages?|text|information|data|excerpts?)"
    r"|as (?:ai|language model)(?: \w+){0,3} i (?:cannot|cant|am unable|am not able)"
    r"|(?:please|could you|can you)(?: please)? (?:provide|clarify|specify|rephrase)"
    r"|je ne (?:sais|peux) pas|no lo sé|no sé|no puedo|ich weiss (?:es |das )?nicht|não sei"
    r"|non lo so|не знаю|不 知 道|无 法 回 答|わ か り ま せ ん|分 か り ま せ ん) "
)
_BARE = frozenset({"unknown", "n a", "na", "idk", "not sure", "dont know", "unanswerable", "sorry"})
# Every pattern above that is all ASCII has one of these.
_SIGNS = words(
    "i we im ive no not insufficient cannot cant impossible unable dont doesnt didnt please you "
    "ne ich non isnt arent"
)
_OPENING = 500  # characters: a refusal comes first


def declines(text: Text) -> bool:
    if text.normal in _BARE:
        return True
    if text.padded.isascii() and _SIGNS.isdisjoint(text.tokens):
        return False
    return bool(_DECLINES.search(text.padded, 0, _OPENING))
