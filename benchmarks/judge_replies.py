"""Whether reading a judge's reply takes linear time, on replies made to defeat a parser."""

import json
import time
from contextlib import suppress

from evaluation.scoring.replies import Unreadable
from review.reviewing.judge.replies import read_ruling

SIZES = (100_000, 800_000)
PIECES = {
    "open braces": "{",
    "nested objects": '{"a":',
    "nested lists": "{a:[",
    "open strings": '{"a":"',
    "open comments": "{/*",
    "reasoning blocks": "<think></think>",
    "rulings": '{"decision":"correct"} it says the ',
    "prose": "it is not ",
}


def seconds(reply: str) -> float:
    times = []
    for _ in range(3):
        began = time.process_time()
        with suppress(Unreadable):
            read_ruling(reply)
        times.append(time.process_time() - began)
    return min(times)


def main() -> None:
    growth = {}
    for name, piece in PIECES.items():
        small, large = (seconds(piece * (size // len(piece))) for size in SIZES)
        growth[name] = round(large / small, 1)
    print(json.dumps({"length_ratio": SIZES[1] / SIZES[0], "time_ratios": growth}, indent=2))


if __name__ == "__main__":
    main()
