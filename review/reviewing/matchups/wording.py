"""Preferences in words. No Django."""

from collections.abc import Mapping, Sequence
from typing import Any

from capbench_site.core.wording import counted, percent

LEANS = {"left": "the answer on the left", "longer": "the longer answer"}


def finding(found: Mapping[str, Any], baseline: str, candidate: str) -> str:
    so_far = "" if found["finished"] else " so far"
    if found["low"] <= 0.5 <= found["high"]:
        return f"People prefer neither {candidate} nor {baseline} beyond noise{so_far}."
    better, worse = (candidate, baseline) if found["low"] > 0.5 else (baseline, candidate)
    return f"People prefer {better} to {worse}{so_far}."


def leans(found: Mapping[str, Any]) -> list[str]:
    return [
        f"People picked {what} {percent(lean['share'], 0)} of the time "
        f"({_span(lean, 0)}): {'a lean' if lean['leans'] else 'no clear lean'}."
        for name, what in LEANS.items()
        if (lean := found[name])
    ]


def describe_preference(
    found: Mapping[str, Any] | None, baseline: str, candidate: str
) -> list[str]:
    if not found:
        return []
    return [
        finding(found, baseline, candidate),
        f"Win rate of {candidate}, with ties as half: {percent(found['win_rate'])} "
        f"(95% interval {_span(found)}), from {found['judged']:,} of "
        f"{counted(found['size'], 'pair')}. Wins {found['wins']:,}, losses {found['losses']:,}, "
        f"ties {found['ties']:,} (equal {found['equal']:,}, both bad {found['both_bad']:,}).",
        *leans(found),
    ]


def describe_ranking(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    lines = [
        f"{place}. {row['run']}: {percent(row['win_rate'])} ({_span(row)})"
        for place, row in enumerate(rows, 1)
    ]
    return ["By people's preference, as the chance to beat an average run:", *lines] * bool(rows)


def _span(found: Mapping[str, Any], places: int = 1) -> str:
    return f"{percent(found['low'], places)} to {percent(found['high'], places)}"
