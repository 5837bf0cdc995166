"""One spelling for each number's value, whether it was written in digits or in words."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import takewhile

# A sign counts only where it cannot be a hyphen or the dash of a range.
_SIGN = r"(?:(?<![\w)\]%.'\"-])(?<![\d%] )-)?"
_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?: \d{3})+|(?:'\d{3})+)(?!\d)(?:\.\d+)?"
PATTERN = (
    rf"\d+(?:\.\d+){{2,}}"  # a version or an address
    rf"|{_SIGN}[$€£¥]?(?:{_GROUPED}"
    r"|(?<![\d/])(?:\d{1,3} )?\d{1,3}/[1-9]\d{0,2}(?![\d/])"
    r"|(?<![\d,(\[])\d{1,3},\d{1,2}(?!,?\d)"  # a decimal comma
    r"|(?:\d+(?:\.\d+)?|(?<![\w.)\]])\.\d+)(?:[eE][-+]?\d{1,2}(?!\w))?)"
    r"(?:(?:st|nd|rd|th|ST|ND|RD|TH)\b|(?<=\d0)'?s\b)?"
)
_LONGEST = 40  # beyond this a run of digits is a code, not a quantity
_PARTS = re.compile(r"(-?)([$€£¥]?)(.*?)(st|nd|rd|th|'?s)?", re.I)

_UNDER_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SMALL = {word: value for value, word in enumerate(_UNDER_TWENTY.split())}
SMALL |= {word: 20 + 10 * place for place, word in enumerate(_TENS.split())}
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SIGNS = frozenset({"minus", "negative"})
PARTS = {"and a half": Fraction(1, 2), "and a quarter": Fraction(1, 4)}
WORDS = frozenset({*SMALL, *SCALES, "hundred"})
_VALUE = re.compile(r"-?\d{1,40}(?:\.\d{1,40})?(?:/[1-9]\d{0,5})?")


def value_of(token: str) -> Fraction | None:
    """The value of a normalised token, if it is a number."""
    if token[-1].isdigit() and _VALUE.fullmatch(token) and not ("." in token and "/" in token):
        return Fraction(token)
    return None


def spell(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value.numerator)
    if 10**60 % value.denominator:
        return f"{value.numerator}/{value.denominator}"
    return format(Decimal(value.numerator) / value.denominator, "f")


def read_digits(written: str) -> tuple[str, str]:
    """The currency sign, if any, and the one spelling of a match of PATTERN."""
    parts = _PARTS.fullmatch(written)
    if re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3}){2}", written):  # four groups would be an address
        return "", written.replace(".", "")
    if parts is None or len(written) > _LONGEST or written.count(".") > 1:
        return "", written
    sign, currency, digits, suffix = parts.groups("")
    if "/" in digits:
        value = sum((Fraction(part) for part in digits.split()), Fraction())
    elif re.fullmatch(r"\d+,\d{1,2}", digits):
        value = Fraction(digits.replace(",", "."))
    else:
        value = Fraction(re.sub("[, ']", "", digits))
    return currency, spell(-value if sign else value) + suffix.lower().lstrip("'")


def goes_on(following: Sequence[str]) -> bool:
    """Whether these words belong to the digits before them: "million", "and a half"."""
    return not WORDS.isdisjoint(following[:1]) or " ".join(following) in PARTS


def read_words(words: Sequence[str]) -> tuple[str, int]:
    """The number that `words` begin with, and how many of them it takes: 0 if there is none."""
    if words[0] in SIGNS:
        number, used = read_words(words[1:]) if len(words) > 1 else ("", 0)
        return ("-" + number, used + 1) if used and number[0] != "-" else ("", 0)
    spoken = _Spoken(value_of(words[0]))
    while (rest := words[spoken.used :]) and (taken := spoken.take(rest)):
        spoken.used += taken
    return spell(spoken.total + (spoken.group or 0)), spoken.used


class _Spoken:
    """A number being read. `group` is its part after the last thousand, million or the like."""

    def __init__(self, digits: Fraction | None) -> None:
        self.total, self.group, self.scale = Fraction(), digits, 10**15
        self.used = int(digits is not None)
        self.room = self.widest = 0 if self.used else 100  # the next small number must be less

    def take(self, words: Sequence[str]) -> int:
        """How many of these words the number goes on with, in one step."""
        word = words[0]
        if word in SMALL:
            return self._add(SMALL[word])
        if word in WORDS:
            return self._multiply(SCALES.get(word, 100))
        part, taken = _fraction(words)
        if taken and self.group is not None:
            self.group, self.room = self.group + part, 0
            return taken
        joins = word == "and" and self.used and self.room == 100
        return int(bool(joins) and "".join(words[1:2]) in SMALL)

    def _add(self, small: int) -> int:
        if small >= self.room or (self.used and not small):
            return 0
        self.group, self.room = (self.group or Fraction()) + small, 10 if small >= 20 else 0
        return 1

    def _multiply(self, scale: int) -> int:
        group = self.group if self.used else Fraction(1)
        if group is None or scale >= self.scale or (scale == 100 and not 0 < group < 100):
            return 0
        if scale == 100:
            self.group, self.room = group * 100, 100
        else:
            self.total += group * scale
            self.group, self.scale, self.room = None, scale, self.widest
        return 1


def _fraction(words: Sequence[str]) -> tuple[Fraction, int]:
    """As "and a half" or "point two five"."""
    if part := PARTS.get(" ".join(words[:3])):
        return part, 3
    digits = [str(SMALL[w]) for w in takewhile(lambda w: SMALL.get(w, 10) < 10, words[1:])]
    if words[0] == "point" and digits:
        return Fraction("0." + "".join(digits)), len(digits) + 1
    return Fraction(), 0
