"""What the tests for CI share, and `--fail-under`. No database here: `score` takes it too."""

from argparse import ArgumentParser, ArgumentTypeError, _ArgumentGroup
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any

from django.core.management import CommandError

from capbench_site.core.errors import UserError

PASSED, FAILED, TOO_MANY_UNSCORED = 0, 1, 3
_MISUSED = 2  # as argparse exits
MOST_UNSCORED = 0.05
SLACK = 1e-12  # 0.8 - 0.1 must not stand above 7 of 10
FIGURES = {
    "audited": "audited accuracy",
    "audited_low": "lower end of the audited interval",
    "adjudicated_rate": "adjudicated rate",
    "pass_rate": "pass rate",
    "mean_score": "mean score",
}
_NO_RATE = "{!r} is no rate from 0 to 1; write it as 0.8 or as 80%"
NO_TEST = "Those options set up a test. Add {} to make it."


@dataclass(frozen=True)
class Floor:
    least: float
    figure: str | None
    margin: float
    most_unscored: float

    def judge(self, figure: str, value: float | None, unscored: int, of: int) -> dict[str, Any]:
        name, share = FIGURES.get(figure, f"mean of {figure}"), unscored / of if of else 1.0
        test = f"the floor of {self.least:g} with a margin of {self.margin:g}"
        if figure in FIGURES:
            test = f"the floor of {self.least * 100:g}% with a margin of {in_points(self.margin)}"
        if value is None and share <= self.most_unscored + SLACK:
            status, reason = TOO_MANY_UNSCORED, f"Not tested: there is no {name} to meet {test}."
        elif value is None or share > self.most_unscored + SLACK:
            status = TOO_MANY_UNSCORED
            reason = (
                f"Not tested: {unscored:,} of {of:,} results are unscored, and at most "
                f"{self.most_unscored * 100:g}% may be. The {name} was to meet {test}."
            )
        else:
            bar = self.least - self.margin
            status = FAILED if value < bar - SLACK else PASSED
            verb = (
                "Failed: the {} is {}, under {}."
                if status
                else "Passed: the {} is {}, which meets {}."
            )
            reason = verb.format(name, _apart(value, bar, "%" if figure in FIGURES else "f"), test)
        tested = {"figure": figure, "value": value, "floor": self.least, "margin": self.margin}
        return {**tested, "status": status, "reason": reason}


def in_points(margin: float) -> str:
    return f"{margin * 100:g} point{'' if margin == 0.01 else 's'}"


def _apart(value: float, bar: float, style: str) -> str:
    """With enough digits that a near miss does not read as "80.0% is under 80%"."""
    shapes = [f".{digits}{style}" for digits in range(1 if style == "%" else 3, 7)]
    apart = (shape for shape in shapes if format(value, shape) != format(bar, shape))
    return format(value, next(apart, shapes[0]))


def add_floor_arguments(
    parser: ArgumentParser, figures: Sequence[str] | None, default: str
) -> None:
    """With no list of `figures`, the command checks the name itself."""
    group = parser.add_argument_group("in CI")
    group.add_argument(
        "--fail-under",
        type=number,
        metavar="RATE",
        help="exit with 1 if the figure is under this, or with 3 if too many results are unscored",
    )
    group.add_argument("--figure", choices=figures, help=f"default: {default}")
    add_tolerances(group)


def add_tolerances(group: _ArgumentGroup) -> None:
    add = group.add_argument
    add("--margin", type=number, metavar="RATE", help="the shortfall to allow (default: 0)")
    add("--max-unscored", type=fraction, metavar="RATE", help=f"default: {MOST_UNSCORED}")


def floor_of(options: Mapping[str, Any]) -> Floor | None:
    figure, margin, unscored = (options[name] for name in ("figure", "margin", "max_unscored"))
    if options["fail_under"] is not None:
        check_rates(figure, options["fail_under"], margin=margin)
        most = MOST_UNSCORED if unscored is None else unscored
        return Floor(options["fail_under"], figure, margin or 0.0, most)
    if (figure, margin, unscored) != (None, None, None):
        # Ignoring them would let a pipeline pass that was meant to be tested.
        raise UserError(NO_TEST.format("--fail-under"))
    return None


def check_rates(figure: str | None, *values: float | None, margin: float | None = None) -> None:
    """A scale's mean and a score from elsewhere keep their own units. The rest are rates."""
    if margin is not None and margin < 0:
        raise CommandError("--margin must not be negative.", returncode=_MISUSED)
    if figure is None or figure in FIGURES:
        for value in (*values, margin):
            if value is not None and not 0 <= value <= 1:
                raise CommandError(_NO_RATE.format(f"{value:g}"), returncode=_MISUSED)


def number(text: str) -> float:
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = float("nan")
    if not isfinite(value):
        raise ArgumentTypeError(_NO_RATE.format(text))
    return round(value / 100, 12) if text.endswith("%") else value


def fraction(text: str) -> float:
    if not 0 <= (value := number(text)) <= 1:
        raise ArgumentTypeError(_NO_RATE.format(text))
    return value
