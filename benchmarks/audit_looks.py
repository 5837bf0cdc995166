"""How often extending an audit again and again passes a criterion that is false. A simulation.

python -m benchmarks.audit_looks [--trials N]

It exits with 1 where that happens in over 5% of trials.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from review.reviewing.audits.design import SURE, Design, Frame, draw, extension
from review.reviewing.audits.estimating import CORRECT, INCORRECT, Survey, correctness
from review.reviewing.audits.figures import bounds_for_criteria

TASKS, FIRST, LOOKS, MOST = 5000, 100, 10, 0.05

Policy = Callable[[float], int]  # from how near the last interval came to passing, 1 being a pass
POLICIES: dict[str, Policy] = {
    "100 more each time": lambda near: 100,
    "20 more when close, else 400": lambda near: 20 if near > 0.6 else 400,
}


def looks(
    chances: np.ndarray, right: np.ndarray, policy: Policy, seed: int
) -> Iterator[tuple[float, float]]:
    """At each look, the lower bound that criteria face, and that of a plain 95% interval."""
    nobody = np.zeros((1, TASKS), dtype=bool)
    (design,) = draw(
        Frame(~nobody, nobody, np.rint(SURE * chances[None]).astype(np.uint8)), FIRST, seed
    )
    for _ in range(LOOKS):
        labels = labelled(design, right)
        plain = Survey.of(design, labels).mean(correctness(design, labels))
        yield bounds_for_criteria(design, labels)["low"], plain.low
        near = (plain.estimate - right.mean()) / (plain.estimate - plain.low)
        more = extension([design], policy(near), seed, nobody[0])
        earlier = (*design.earlier, len(design.sample))
        design = replace(design, sample=np.append(design.sample, more), earlier=earlier)


def labelled(design: Design, right: np.ndarray) -> np.ndarray:
    labels = np.zeros(TASKS, dtype=np.uint8)
    labels[design.sample] = np.where(right[design.sample], CORRECT, INCORRECT)
    return labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=600)
    trials, random = parser.parse_args().trials, np.random.default_rng(0)
    chances = random.beta(0.8, 0.2, TASKS)
    right, worst = random.random(TASKS) < chances, 0.0
    print(
        f"{trials} trials, {LOOKS} looks. The criterion is just over the true {right.mean():.1%}."
    )
    print(f"{'':<50}    met  by a plain interval")
    for guessed, guesses in {"good guesses": chances, "no guesses": np.full(TASKS, 0.5)}.items():
        for name, policy in POLICIES.items():
            highest = [
                np.max(list(looks(guesses, right, policy, seed)), axis=0) for seed in range(trials)
            ]
            ours, plain = (np.array(highest) > right.mean()).mean(axis=0)
            print(f"{guessed + ', ' + name:<50}{ours:7.3f}{plain:21.3f}", flush=True)
            worst = max(worst, ours)
    sys.exit(bool(worst > MOST))


if __name__ == "__main__":
    main()
