from argparse import ArgumentTypeError
from math import isfinite


def rate(text: str) -> float:
    """An option's value, written as 0.03 or as 3%."""
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = float("nan")
    if not isfinite(value):
        raise ArgumentTypeError(f"{text!r} is no rate; write it as 0.03 or as 3%")
    return round(value / 100, 12) if text.endswith("%") else value
