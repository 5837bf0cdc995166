"""Answers made of one unit repeated, through the Markdown renderer: none may cost its square.

python -m benchmarks.rendering [--units 150] [--seed 0]

Each unit is shown at four sizes, ten times apart, and just inside the renderer's limits. The exit
status is 1 where any answer takes more than a second of processor time.
"""

import argparse
import json
import random
import sys
import time

from capbench_site.web.prose.showing import MOST_MARKUP, prose_of

SIZES = (100, 1000, 10_000, 100_000)
LONGEST = 1.0  # seconds
PIECES = [
    *"$*_`[]()<>|#-+!{}^\\\"'&/ a1",
    *("\n", "\n\n", "$$", "\\(", "\\[", "\\frac", "](", "](http://a", "1. ", "|-|\n", "~~", "/*"),
]
WRAPPERS = ("{}", "{}\n", "${}$", "```python\n{}\n```", "```js\n{}\n```", "```c\n{}\n```")


def seconds_for(text: str) -> float:
    began = time.process_time()
    prose_of(text)
    return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=150)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    units = [("{}", piece) for piece in PIECES]
    while len(units) < options.units:
        units.append(
            (chance.choice(WRAPPERS), "".join(chance.choices(PIECES, k=chance.randint(1, 4))))
        )
    for wrapper in WRAPPERS:
        prose_of(wrapper.format("x"))  # loads its library
    found = []
    for wrapper, unit in units:
        for size in (*SIZES, MOST_MARKUP - 20):
            seconds = seconds_for(wrapper.format(unit * (size // len(unit))))
            found.append((round(seconds, 3), size, wrapper.format(unit)))
    slowest = sorted(found, reverse=True)[:5]
    dollars = round(seconds_for("$" * 100_000), 4)
    print(json.dumps({"answers": len(found), "slowest": slowest, "dollar_signs": dollars}))
    sys.exit(slowest[0][0] > LONGEST)


if __name__ == "__main__":
    main()
