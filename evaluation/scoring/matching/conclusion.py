"""Where a reply states its answer in so many words, or changes its mind."""

import re
from bisect import bisect_left

from ..text import Text
from .lexicon import words

CUE = re.compile(
    r"\b(?:final|correct|right|real|the|my) answer(?: is| would be| should be| must be|\W{0,3}:)"
    r"|(?:^|[\n.] ?)\W{0,4}answer\W{0,3}:|####(?= ?[-$\d])|(?<![\w}])\{(?=[^{}]{1,60}\}\W{0,6}$)"
    r"|答案[是为:]|答えは|정답은"
    r"|\b(?:antwort (?:ist|lautet)|réponse est|resp[ou]e?sta (?:es|é)|ответ ?:)"
    r"|\b(?:wait|actually|on second thoughts?|correction|i meant?|sorry|scratch that|but no)\b"
    r"[,.:!\s—-]{1,4}(?:no\b[,.\s—-]{0,3})?(?:it(?:'s| is| was| should be)|make that|i meant?)"
    r"|\b(?:no,? wait|wait,? no|i mean|correction:)"
    r"|\bbut (?:in fact |actually )?it(?:'s| is| was) (?:actually|really|in fact)"
    r"|\b(?:think|thought|believe|assume|seem)\b[^.;]{1,60}\bbut it(?:'s| is| was)",
    re.I,
)
_CUE_WORDS = words(
    "answer wait actually second correction mean meant sorry scratch but 答 정답은 antwort réponse "
    "respuesta resposta ответ"
)
_READ = 5000  # characters, from the end


def stated_from(text: Text) -> int | None:
    """The first token after the last such cue."""
    clean = text.clean
    if _CUE_WORDS.isdisjoint(text.tokens) and "{" not in clean and "####" not in clean:
        return None
    ends = [cue.end() for cue in CUE.finditer(clean, max(0, len(clean) - _READ))]
    first = bisect_left(text.starts, ends[-1]) if ends else len(text.tokens)
    return first if first < len(text.tokens) else None
