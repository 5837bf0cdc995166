"""Answers and options as tokens: markup dropped, numbers by value, offsets kept."""

import re
import unicodedata
from functools import lru_cache

from ..numerals import SMALL

UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"(?:[^\W\d_{UNSPACED}²³¹⁰-₟]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0980-\u0dff])"
_ONES, _TENS = "|".join(list(SMALL)[1:10]), "|".join(list(SMALL)[20:])
_TOKEN = re.compile(
    rf"""
    (?P<compound>(?=[tfsenTFSEN])(?i:(?:{_TENS})[-\ ](?:{_ONES}))\b)
    |(?P<word>[cCfF](?:\+\+|\#)|{_LETTER}++(?:'(?:t|s|d|m|ll|ve|re)\b)?)
    |(?P<number>(?:(?<![\w)\]}}%°-])-\$?)?
        (?:\\[dt]?frac\{{\d{{1,9}}\}}\{{\d{{1,9}}\}}|\d{{1,9}}\ ?/\ ?\d{{1,9}}(?!\.?\d)
        |\d{{1,3}}(?:(?:,|\{{,\}})\d{{3}})++(?!\d)(?:\.\d+)?|\d++(?:\.\d+)?|(?<![\w.)])\.\d+))
    |(?P<line>\n\s*+|\\n(?![a-z])|<br\ ?/?>|</(?:p|li|div|(?i:\w{{0,9}}answer|choice|option))>)
    |(?P<tag><(?i:(?:final_?|correct_?)?answer|choice|option)>)
    |</?(?:b|i|u|p|em|strong|span|div|code|li|ul|response|result|output)>|<\|\w{{1,20}}\|>
    |(?P<command>\\[a-zA-Z]++)|\\[()\[\],;:!\ ]
    |(?P<raised>[²³¹⁰⁴-⁹⁻⁺]++)
    |(?P<sign>(?<![\w)\]}}-])-(?=[a-z\\(√π]))
    |(?P<mark>[^\s*_`${{}}\\"'\#~\u200b-\u200f\u202a-\u202e\ufe0f\ufeff])
    """,
    re.VERBOSE,
)
# One character for one, so that offsets hold.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "’‘“”„«»「」『』【】〔〕。।、،؟−–‑₀₁₂₃₄₅₆₇₈₉º→⇒·",
    '\'\'"""""""""[][]..,,?---0123456789°==×',
)
_COMMANDS = {
    "boxed": "\\boxed", "fbox": "\\boxed", "times": "×", "cdot": "×", "div": "/", "pi": "π",
    "sqrt": "√", "approx": "≈", "circ": "°", "degree": "°", "infty": "∞", "mu": "μ", "pm": "±",
    "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "neq": "≠", "dfrac": "frac", "tfrac": "frac",
    "rightarrow": "=", "Rightarrow": "=", "implies": "=", "therefore": "therefore",
}  # fmt: skip
_STYLING = re.compile(r"text\w*|math\w+|left|right|q?quad|displaystyle|bf|rm|bm|underline|mbox")
_SYNONYMS = {word: str(value) for word, value in SMALL.items()}
_SYNONYMS |= {"percent": "%", "degrees": "°", "degree": "°"}


class Tokens:
    """Parallel lists. `words[i]` is empty outside the text, so neighbours need no bounds check."""

    __slots__ = ("count", "ends", "starts", "text", "words")

    def __init__(self, text: str) -> None:
        self.text = text if text.isascii() else text.translate(_PLAIN)
        self.words: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        for found in _TOKEN.finditer(self.text):
            if found.lastgroup:
                self._add(found.lastgroup, found[0], *found.span())
        if self.words[-1:] == ["\n"]:
            self._drop_last()
        self.count = len(self.words)
        self.words += [""] * 4

    def _add(self, kind: str, raw: str, start: int, end: int) -> None:
        if kind == "raised":
            self._add("mark", "^", start, start)
        word, last = _read(kind, raw), "".join(self.words[-1:])
        if (last, word) == ("^", "°"):
            self._drop_last()
        if word and not (word == "\n" and last in ("", "\n")):
            self.words.append(word)
            self.starts.append(start)
            self.ends.append(end)

    def _drop_last(self) -> None:
        del self.words[-1], self.starts[-1], self.ends[-1]

    def raw(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]] if 0 <= index < self.count else ""

    def touches(self, index: int) -> bool:
        """Whether nothing stands between this token and the one before it."""
        return 0 < index < self.count and self.ends[index - 1] == self.starts[index]

    def gap(self, index: int) -> str:
        """The spaces and markup just before a token."""
        start = self.ends[index - 1] if index else 0
        end = self.starts[index] if index < self.count else len(self.text)
        return self.text[max(start, end - 8) : end]

    def phrase(self, start: int, stop: int) -> str:
        """Tokens with a space round each, for patterns to search."""
        return f" {' '.join(self.words[max(start, 0) : min(stop, self.count)])} "


@lru_cache(maxsize=20_000)
def fold(word: str) -> str:
    if not word.isascii():
        # Latin accents only: in other scripts a mark makes another letter.
        word = unicodedata.normalize("NFKD", word)
        word = re.sub("(?<=[a-zA-Z])[\u0300-\u036f]+", "", word)
        word = unicodedata.normalize("NFC", word)
    word = word.casefold()
    return _SYNONYMS.get(word, word)


def is_number(word: str) -> bool:
    return word[-1:].isdigit()


def _read(kind: str, raw: str) -> str:
    if kind == "word":
        return fold(raw)
    if kind == "compound":
        return str(sum(SMALL[part] for part in re.split("[- ]", fold(raw))))
    if kind == "mark":
        return "-" if raw == "—" else fold(raw) if "Ⓐ" <= raw <= "ⓩ" else raw
    if kind in ("number", "raised"):
        return _value(unicodedata.normalize("NFKC", raw).replace("−", "-"))
    if kind == "command":
        return "" if _STYLING.fullmatch(raw[1:]) else _COMMANDS.get(raw[1:], raw[1:].lower())
    return {"line": "\n", "tag": "<answer>", "sign": "−"}[kind]


def _value(raw: str) -> str:
    raw = re.sub(r"\\[dt]?frac|[{},$ ]", "", raw.replace("}{", "/"))
    above, _, below = raw.partition("/")
    if len(above) > 15:  # past this, a float would make different numbers equal
        return raw
    try:
        return f"{float(above) / float(below or 1):.15g}"
    except (ValueError, ZeroDivisionError):
        return raw
