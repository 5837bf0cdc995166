"""What Excel's plain CSV does to characters that its code page lacks, and undoing it.

They become question marks, or a letter that looks alike: 北京 is saved as ??, and Łódź as Lódz.
"""

import re
import unicodedata
from collections.abc import Iterable

from capbench_site.core.errors import UserError
from datasets.sheets.cells import BREAK, Cells

ADVICE = "Save the sheet as .xlsx or as CSV UTF-8."
_LOST = re.compile(r"\?\?|\w\?\w|^\?$", re.MULTILINE)
_WIDE = re.compile("[\U00010000-\U0010ffff]")


def is_western(texts: Iterable[str]) -> bool:
    return all(_fits(text) for text in texts)


def _fits(text: str) -> bool:
    return text.isascii() or text.encode("cp1252", "ignore").decode("cp1252") == text


def restored(shown: Cells, given: Cells, *, western: bool) -> dict[str, str]:
    """Each line that only lost characters is what was shown. An edited one that did is refused.

    `western`: the file is plain text, with nothing in it that Western Excel could not have saved.
    """
    cells = dict(given)
    for name, text in given.items():
        was = shown.get(name, text)
        if text != was and (western or not was.isascii()):
            cells[name] = _restored(name, was, text.replace("\r\n", "\n"), western)
    return cells


def _restored(name: str, shown: str, given: str, western: bool) -> str:
    lines = shown.split("\n")
    by_length: dict[int, list[tuple[str, str]]] = {}
    for line in lines:
        for spelt in {line.strip(), _WIDE.sub(BREAK * 2, line.strip())}:  # an emoji gives two marks
            by_length.setdefault(len(spelt), []).append((spelt, line))
    mended = []
    for line in given.split("\n"):
        alike = by_length.get(len(line.strip()), [])
        found = next((one for one in alike if _lost_only(one[0], line.strip(), western)), None)
        if found and line not in lines:
            alike.append(alike.pop(alike.index(found)))  # two lines may have lost as much
        mended.append(found[1] if found and line not in lines else line)
    text = "\n".join(mended)
    lost_some = not _fits(shown) and text.count("?") > shown.count("?") and _fits(text)
    if lost_some or len(_LOST.findall(text)) > len(_LOST.findall(shown)):
        raise UserError(f"{name} has question marks where characters were lost. {ADVICE}")
    return text


def _lost_only(shown: str, given: str, western: bool) -> bool:
    return all(
        was == now or (not was.isascii() and now == "?") or (western and _has_lookalike(was))
        for was, now in zip(shown, given, strict=True)
    )


def _has_lookalike(was: str) -> bool:
    """Accented letters, some Greek ones and symbols have one. For other scripts it is an edit."""
    return not _fits(was) and (
        not was.isalpha() or unicodedata.name(was, "")[:5] in ("LATIN", "GREEK")
    )
