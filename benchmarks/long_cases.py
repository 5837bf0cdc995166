"""A chat of 50 turns with 20 passages against a short case, through the real server and a browser.

python -m benchmarks.long_cases [--rounds 20]

The exit status is 1 where the long case takes more than 1.5 times as long to open.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.http_reviewer import HttpReviewer
from tests.browser.driving import launch, sign_in
from tests.homes import Home

MOST = 1.5
WARM_UP = 3
WORDS = """plan seat refund invoice region backup export limit owner team month year policy order
renews covers needs allows blocks keeps monthly shared private older
larger every within after""".split()


def prose(chance: random.Random, sentences: int) -> str:
    return " ".join(
        f"{' '.join(chance.choices(WORDS, k=14)).capitalize()}." for _ in range(sentences)
    )


def short_row(n: int) -> dict[str, Any]:
    return {"question": f"Who wrote book {n}?", "answer": "Jane Austen", "response": "Jane Eyre"}


def long_row(n: int) -> dict[str, Any]:
    """About 12,000 characters of chat, 30,000 of passages, and an answer of 900 in Markdown."""
    chance = random.Random(n)
    turns = [("assistant", 4) if turn % 2 else ("user", 1) for turn in range(51)]
    passages = [prose(chance, 16) for _ in range(20)]
    points = "".join(f"- **Step {i}:** {passages[i].split('.')[0]}.\n" for i in range(5))
    return {
        "messages": [{"role": role, "content": prose(chance, size)} for role, size in turns],
        "contexts": passages,
        "expected_output": prose(chance, 4),
        "response": f"{prose(chance, 2)}\n\n{points}\n{prose(chance, 1)}",
    }


def opening(page: Page, address: str) -> float:
    began = time.perf_counter()
    page.goto(address, wait_until="commit")
    page.wait_for_function("() => document.querySelector('#stage .response')?.offsetHeight")
    return time.perf_counter() - began


def compared(timers: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """In turns, so that both meet the same load on the machine."""
    times = [[timer() for timer in timers.values()] for _ in range(WARM_UP + rounds)][WARM_UP:]
    short, long = (statistics.median(column) * 1000 for column in zip(*times, strict=True))
    return {"short_ms": round(short, 1), "long_ms": round(long, 1), "ratio": round(long / short, 2)}


def measure(home: Home, rounds: int) -> dict[str, dict[str, float]]:
    for name, row in (("short", short_row), ("long", long_row)):
        rows = (json.dumps(row(n)) for n in range(rounds + WARM_UP + 12))
        (file := home.path / f"{name}.jsonl").write_text("\n".join(rows))
        quick = {"CAPBENCH_SIMILARITY": "lexical", "CAPBENCH_MEANING": "off"}
        home.run("import_run", file, "--name", name, "--dataset", name, env=quick)
    server = home.serve()
    url, account = server["url"].rstrip("/"), (server["username"], server["password"])
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        sign_in(page, url, *account)
        opened = {q: partial(opening, page, f"{url}/review/?{q}") for q in ("run=1", "run=2")}
        figures = {"opening_the_screen": compared(opened, rounds)}
    reviewers = {query: HttpReviewer(url, query) for query in opened}
    for reviewer in reviewers.values():
        reviewer.sign_in(*account)
        reviewer.load()
    deciding = {query: partial(one.decide, "incorrect") for query, one in reviewers.items()}
    return figures | {"decide_and_next": compared(deciding, rounds)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        try:
            figures = measure(home, parser.parse_args().rounds)
        finally:
            home.close()
    print(json.dumps(figures, indent=2))
    sys.exit(any(figure["ratio"] > MOST for figure in figures.values()))


if __name__ == "__main__":
    main()
