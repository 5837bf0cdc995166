import re
from dataclasses import dataclass

from ..matching.match import Match
from ..text import Text

# The most that p_correct can be under a conflict. Both fail, and both stay doubtful.
FIRM, SOFT = 0.25, 0.45
UNSURE = 0.75  # passes, but stays doubtful
_BREAK = re.compile(r"[\n;!?。！？]|\.\W*\s|:\s")
_PAUSE = re.compile(r"[,，、(—)]|\s-\s")


@dataclass(frozen=True, slots=True)
class Conflict:
    reason: str  # for the reviewer
    ceiling: float = FIRM


def breaks(text: Text, at: int) -> bool:
    """Whether a sentence ends before this token. An initial's full stop does not end one."""
    gap = text.before(at)
    if gap == " " or not _BREAK.search(gap):
        return False
    return not (gap == ". " and at and len(word := text.tokens[at - 1]) == 1 and word.isalpha())


def pauses(text: Text, at: int) -> bool:
    return (gap := text.before(at)) != " " and bool(_PAUSE.search(gap) or breaks(text, at))


def clause_start(text: Text, at: int, reach: int = 12) -> int:
    start = at
    while start > max(0, at - reach) and not pauses(text, start):
        start -= 1
    return start


def clause_end(text: Text, at: int, reach: int = 12) -> int:
    """The last token of the clause."""
    end = at
    while end + 1 < min(len(text.tokens), at + reach) and not pauses(text, end + 1):
        end += 1
    return end


def is_foreign(match: Match, at: int) -> bool:
    """Whether a word of the answer is neither the question's nor the reference's."""
    key = match.answer.terms.keys[at]
    return key not in match.answer.asked and key not in match.terms.present


def is_unspaced(text: Text) -> bool:
    """Whether it is written in a script without spaces, where each character is a token."""
    return (
        len(text.tokens) > 1
        and not text.clean.isascii()
        and len(text.tokens[0]) <= 3
        and not text.before(1)
        and text.tokens[0][0].isalpha()
    )


def quoted(text: Text, first: int, last: int) -> str:
    return f"“{' '.join(text.written(first, last).split())[:60]}”"
