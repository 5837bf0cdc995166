"""Whether an answer is closer to a known wrong answer than to any accepted one."""

from collections.abc import Sequence

from ..text import Text
from .answer import Answer
from .lexicon import NEGATIONS
from .rewriting import rewritten
from .terms import terms


def closer_wrong_answer(
    answer: Answer, accepted: Sequence[Text], wrong: Sequence[Text]
) -> Text | None:
    for other in wrong:
        if all(_beats(other, reference, answer) for reference in accepted):
            return other
    return None


def _beats(other: Text, reference: Text, answer: Answer) -> bool:
    """Only the words that tell the two apart count: they may share a whole sentence."""
    said, wrong, right = _meaning(answer.text), _meaning(other), _meaning(reference)
    if _share(wrong - answer.asked or wrong, said) < 0.5:
        return False
    only_wrong, only_right = _telling(wrong, right, answer), _telling(right, wrong, answer)
    if not only_right:  # the wrong answer is the reference and more: "Papua New Guinea"
        return bool(only_wrong) and only_wrong <= said
    if not only_wrong:  # or less: "Guinea"
        return not only_right & said
    if only_wrong <= said and only_right <= said:
        return len(only_wrong) > len(only_right) + 1
    return _share(only_wrong, said) > _share(only_right, said)


def _telling(ours: set[str], theirs: set[str], answer: Answer) -> set[str]:
    return ours - theirs - answer.asked or (ours - theirs if ours <= answer.asked else set())


def _meaning(text: Text) -> set[str]:
    text = rewritten(text)
    read = terms(text)
    places = read.content or range(len(read.keys))
    return {"not" if text.tokens[at] in NEGATIONS else read.keys[at] for at in places}


def _share(words: set[str], said: set[str]) -> float:
    return len(words & said) / len(words) if words else 0.0
