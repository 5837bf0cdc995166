"""The `score` command against the plain way, whole process and cold cache.

python -m benchmarks.scoring_speed [--every N] [--only encoder|repeats|lexical|growth|long]

All of it takes about twenty minutes on two cores, and `--every 2` half of that.
Wall-clock ratios mean something only on a quiet machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download

from benchmarks.public_data import public_data
from evaluation.scoring import Case, Scorer, ScoringConfig

Row = dict[str, Any]
ROOT = Path(__file__).resolve().parent.parent
LEXICAL, NO_MEANING = ("--similarity", "lexical"), ("--meaning", "off")
AWKWARD = {
    "prose": "The old town of Lyon lies on two rivers, and is not small. ",
    "the reference": "Paris 42 km, ",
    "guesses": "Paris or Lyon or ",
    "digits": "1",
    "thousands": "1,111",
    "sums": "6 x 7 = 42 km; ",
    "dates": "4 May 1999, ",
    "number words": "one hundred and ",
    "one word": "a",
    "initials": "A.",
    "spaces": " ",
    "brackets": "{[(",
    "LaTeX": "$\\frac{",
    "dollars": "$",
    "fences": "```\n",
    "full stops": ". ",
    "links": "](",
    "refusals": "I do not know, but ",
    "powers": "^2",
    "tags": "<think></think>",
    "cues": "the answer is ",
    "Chinese": "不是北京",
    "accents": "e\u0301\u0301",
}


@dataclass(frozen=True, slots=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def timed(*arguments: object) -> Cost:
    with tempfile.TemporaryDirectory() as home:
        env = {name: value for name, value in os.environ.items() if "CAPBENCH" not in name}
        env.pop("PYTHONPATH", None)
        command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
        with (Path(home) / "log").open("w+") as log:
            env["CAPBENCH_HOME"] = home
            process = subprocess.Popen(command, env=env, cwd=home, stdout=log, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = status
            if status:
                log.seek(0)
                sys.exit(log.read())
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak)


def ours(source: Path, *options: str) -> Cost:
    return timed(
        ROOT / "manage.py", "score", source, "--out", source.with_name("ours.jsonl"), *options
    )


def read(path: Path) -> Iterable[Row]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def write(path: Path, rows: Iterable[Row]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number, row in enumerate(rows):
            file.write(json.dumps({**row, "task_id": f"t{number}"}) + "\n")
    return path


def download_models() -> None:
    """So that no download is timed."""
    wanted = ["*.json", "*.txt", "model.safetensors"]
    snapshot_download("sentence-transformers/all-MiniLM-L6-v2", allow_patterns=wanted)
    list(Scorer(ScoringConfig(meaning="on")).score([Case("What falls?", "It is rain.", "rain")]))


def against_plain(source: Path, ways: dict[str, tuple[str, ...]]) -> None:
    theirs, lexical = source.with_name("plain.jsonl"), LEXICAL in ways.values()
    plain = timed(ROOT / "benchmarks/scoring_plain.py", source, theirs, *["--lexical"] * lexical)
    for label, options in ways.items():
        fast = ours(source, *options)
        print(
            f"{label}: plain {plain.wall:.1f} s, ours {fast.wall:.1f} s: "
            f"{plain.wall / fast.wall:.1f}x (CPU {plain.cpu:.1f} s and {fast.cpu:.1f} s: "
            f"{plain.cpu / fast.cpu:.1f}x; {plain.megabytes:.0f} and {fast.megabytes:.0f} MB)"
        )
    name = "rouge_l" if lexical else "semantic_similarity"
    pairs = zip(read(theirs), read(source.with_name("ours.jsonl")), strict=True)
    gaps = [
        abs(a["metrics"][name] - b["metrics"][name])
        for a, b in pairs
        if a["response"].strip() and (not lexical or is_english(a))
    ]
    print(f"  largest difference in {name}, over {len(gaps):,} rows: {max(gaps):.1e}")


def repeats(rows: list[Row], folder: Path) -> None:
    """Equally many rows: every system's answer to a fifth of the questions, or one to each."""
    by_question: dict[str, list[Row]] = {}
    for row in rows:
        by_question.setdefault(row["task_id"], []).append(row)
    answers = list(by_question.values())
    for label, some in {
        "Five answers a question": [row for each in answers[::5] for row in each],
        "One answer a question": [each[n % len(each)] for n, each in enumerate(answers)],
    }.items():
        texts = [text for row in some for text in (row["response"], *row["references"])]
        distinct = sum(map(len, {text.lower() for text in texts})) / sum(map(len, texts))
        label += f" ({len(some):,} rows, {distinct:.0%} of the text distinct)"
        against_plain(write(folder / "rows.jsonl", some), {label: NO_MEANING})


def is_english(row: Row) -> bool:
    """rouge-score drops every letter and digit outside ASCII, and we keep them."""
    text = row["response"] + "".join(row["references"])
    return all(character.isascii() or not character.isalnum() for character in text)


def growth(label: str, rows: list[Row], folder: Path, *options: str) -> None:
    """Every copy's answer is another text, so that no cache flatters the larger file."""
    costs = []
    for times in (1, 10):
        copies = (
            {**row, "response": f"{row['response']} {'abcdefghij'[copy]}"}
            for copy in range(times)
            for row in rows
        )
        costs.append(ours(write(folder / "growth.jsonl", copies), *options))
    one, ten = costs
    print(
        f"{label}, {len(rows):,} rows and ten times as many: "
        f"{one.wall:.1f} s and {ten.wall:.1f} s, "
        f"{ten.wall / one.wall:.1f}x (CPU {ten.cpu / one.cpu:.1f}x); "
        f"{one.megabytes:.0f} and {ten.megabytes:.0f} MB"
    )


def long_answers() -> None:
    """With passages too, so that every reader of an answer runs."""
    scorer = Scorer(ScoringConfig(similarity="lexical"))
    passage = AWKWARD["prose"] * 20
    times: dict[str, list[float]] = {}
    for name, piece in AWKWARD.items():
        for size in (10_000, 100_000):
            response = "x" + piece * (size // len(piece)) + "x"
            start = time.process_time()
            for reference in ("Paris", "42 km", "5 May 1999", passage):
                case = Case("What is 6 x 7, or 8?", response, reference, (), ("Lyon",))
                list(scorer.score([replace(case, contexts=(passage, response))]))
            times.setdefault(name, []).append((time.process_time() - start) / 4)
    slowest = max(times, key=lambda name: times[name][1])
    steepest = max(times, key=lambda name: times[name][1] / max(times[name][0], 0.005))
    print(
        f"100,000 characters: prose {times['prose'][1]:.2f} s; "
        f"at worst {times[slowest][1]:.2f} s ({slowest}), and "
        f"{times[steepest][1] / max(times[steepest][0], 0.005):.0f}x a tenth of it ({steepest})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every Nth question")
    parser.add_argument("--only", choices=("encoder", "repeats", "lexical", "growth", "long"))
    options = parser.parse_args()
    rows = [
        row for path in sorted(public_data("data/evouna").glob("*.jsonl")) for row in read(path)
    ]
    questions = sorted({row["task_id"] for row in rows})[:: options.every]

    def answers_to(wanted: list[str]) -> list[Row]:
        chosen = set(wanted)
        return [row for row in rows if row["task_id"] in chosen]

    with tempfile.TemporaryDirectory() as scratch:
        folder, rows = Path(scratch), answers_to(questions)
        source = write(folder / "rows.jsonl", rows)
        print(f"{len(rows):,} rows, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        if options.only in (None, "lexical"):
            against_plain(source, {"Lexical": LEXICAL})
        if options.only in (None, "encoder"):
            download_models()
            against_plain(source, {"All main metrics": NO_MEANING, "With meaning": ()})
        if options.only == "repeats":
            download_models()
            repeats(rows, folder)
        if options.only in (None, "growth"):
            growth("Lexical", rows, folder, *LEXICAL)
            growth("All main metrics", answers_to(questions[::10]), folder, *NO_MEANING)
        if options.only in (None, "long"):
            long_answers()


if __name__ == "__main__":
    main()
