"""Where a text's sentences and clauses begin and end, by token."""

import re
from collections.abc import Collection
from itertools import pairwise

from ..text import Text

_BREAK = re.compile(r"[\n;!?。！？।]|\.\W*\s|:\s")
_PAUSE = re.compile(r"[,，、،(—)]|\s-\s")
_REACH = 30  # tokens that are looked through, which keeps a long answer's cost linear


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


def clauses(text: Text, openers: Collection[str] = ()) -> list[range]:
    """Every clause. One also begins at each of `openers`."""
    tokens = text.tokens
    starts = [
        at for at in range(len(tokens)) if not at or tokens[at] in openers or pauses(text, at)
    ]
    return [range(start, stop) for start, stop in pairwise([*starts, len(tokens)])]


def sentence_at(text: Text, at: int) -> range:
    before = range(at, max(0, at - _REACH), -1)
    after = range(at + 1, min(len(text.tokens), at + _REACH))
    start = next((place for place in before if breaks(text, place)), before.stop)
    return range(start, next((place for place in after if breaks(text, place)), after.stop))


def quoted(text: Text, first: int, last: int) -> str:
    return f"“{' '.join(text.written(first, last).split())[:60]}”"
