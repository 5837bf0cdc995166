"""One spelling for each number's value, whether it was written in digits or in words."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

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
PARTS = {"a half": Fraction(1, 2), "a quarter": Fraction(1, 4)}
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


def read_words(words: Sequence[str]) -> tuple[str, int]:
    """The number that `words` begin with, and how many of them it takes: 0 if there is none."""
    if words[0] in SIGNS:
        number, used = read_words(words[1:]) if len(words) > 1 else ("", 0)
        return ("-" + number, used + 1) if used and number[0] != "-" else ("", 0)
    total, group, used = Fraction(), value_of(words[0]), 0
    in_digits = group is not None
    room = 0 if in_digits else 100  # the next small number must be less than this
    last_scale = 10**15
    used = int(in_digits)
    while used < len(words):
        word, ahead = words[used], words[used + 1 : used + 3]
        if word in SMALL and SMALL[word] < room and (SMALL[word] or not used):
            group = (group or Fraction()) + SMALL[word]
            room = 10 if SMALL[word] >= 20 else 0
        elif word == "hundred" and (not used or (group is not None and 0 < group < 100)):
            group, room = (group or Fraction(1)) * 100, 100
        elif word in SCALES and SCALES[word] < last_scale and (group is not None or not used):
            last_scale = SCALES[word]
            total += (Fraction(1) if group is None else group) * last_scale
            group, room = None, 0 if in_digits else 100
        elif word == "and" and used and " ".join(ahead) in PARTS and group is not None:
            group, room, used = group + PARTS[" ".join(ahead)], 0, used + 2
        elif word == "and" and used and room == 100 and ahead and ahead[0] in SMALL:
            pass
        elif word == "point" and group is not None and (digits := _decimals(words[used + 1 :])):
            group, room, used = group + Fraction("0." + digits), 0, used + len(digits)
        else:
            break
        used += 1
    return spell(total + (group or 0)), used


def _decimals(words: Sequence[str]) -> str:
    digits = ""
    for word in words:
        if SMALL.get(word, 10) > 9:
            break
        digits += str(SMALL[word])
    return digits
