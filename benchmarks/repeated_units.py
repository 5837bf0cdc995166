"""Fuzzes the answer readers with one unit repeated: ten times the size may cost twelve times.

python -m benchmarks.repeated_units [--size CHARACTERS] [--random COUNT] [--seed S]
"""

import argparse
import gc
import random
import time
from dataclasses import replace

from evaluation.scoring import Case, Scorer, ScoringConfig
from evaluation.scoring.evidence import evidence

PIECES = (
    *("$", "$1", "$x$", "\\boxed{", "\\frac{1}{", "\\(", "\\[", "{", "(", "[", ")", "x^", "√", "="),
    *("<think>", "</think>", "```", "`", "**", "_", "&amp;", "\n", " ", "-", ".", ",", ":", "?"),
    *("1", "5", "1,", "1/", "5 or ", "and a half ", "万", "一", "é", "a ", "the ", "not ", "yes"),
    *("Paris ", "A. ", "Q: a?\n", "The answer is 5. ", "The capital is not Paris but Lyon. "),
)
TASKS = {
    "a name": Case("What is the capital?", "", "Paris"),
    "a figure": Case("What is 2 + 2 + 1?", "", "5"),
    "an expression": Case("Expand it.", "", "x^2+1"),
    "yes or no": Case("Is it big?", "", "No"),
    "a list": Case("Sort these: b a", "", "a, b"),
    "an option": Case("Which?", "", "A", choices=("Paris", "Lyon")),
}
FLOOR = 0.02  # seconds; a ratio of less is noise

Growth = tuple[float, float, str, str]  # times the cost, seconds, the unit, the task


def units(count: int, seed: int) -> list[str]:
    draw = random.Random(seed)
    return ["".join(draw.choices(PIECES, k=draw.randint(2, 4))) for _ in range(count)]


def answered(task: Case, unit: str, size: int) -> Case:
    """With other words round the unit, since a reply that is only a loop is not read at all."""
    return replace(task, response=f"So 7, Paris: {unit * (size // len(unit))} at last")


def cost(scorer: Scorer, case: Case) -> float:
    began = time.process_time()
    list(scorer.score([case]))
    evidence(case)
    return time.process_time() - began


def growth(scorer: Scorer, unit: str, name: str, size: int, turns: int = 1) -> Growth:
    """The quickest of some turns at each size."""
    cases = [answered(TASKS[name], unit, each) for each in (size // 10, size)]
    costs = [[cost(scorer, case) for case in cases] for _ in range(turns)]
    gc.collect()
    small, large = map(min, zip(*costs, strict=True))
    return large / max(small, FLOOR / 10), large, unit, name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=50_000)
    parser.add_argument("--random", type=int, default=20, help="units made of several pieces")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    scorer = Scorer(ScoringConfig(similarity="lexical", meaning="off"))
    list(scorer.score(answered(task, "x^2 or é ", 30) for task in TASKS.values()))
    gc.disable()  # its pauses would be taken for growth
    found = []
    for unit in (*PIECES, *units(options.random, options.seed)):
        for name in TASKS:
            first = growth(scorer, unit, name, options.size)
            # One timing of hundreds is often high by chance.
            found.append(growth(scorer, unit, name, options.size, 7) if first[0] > 11 else first)
    slowest = max(large for _, large, _, _ in found)
    print(f"{len(found)} answers of {options.size:,} characters; the slowest took {slowest:.2f} s")
    for ratio, large, unit, name in sorted(found, reverse=True)[:8]:
        print(f"{ratio:6.1f} times  {large:6.2f} s  {unit!r} against {name}")


if __name__ == "__main__":
    main()
