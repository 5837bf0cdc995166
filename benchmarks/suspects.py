"""How well `suspects` finds the keys that experts found wrong, beside plain vote counting.

python -m benchmarks.suspects [FOLDER] [--free-text FOLDER] [--scale TIMES]

FOLDER holds tasks.jsonl, runs/*.csv and findings.csv.
"""

import argparse
import csv
import io
import json
import tempfile
import time
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.flywheel_home import imported, throwaway_home
from benchmarks.public_data import public_data

SHUFFLES = 200


def column(path: Path, name: str) -> dict[str, str]:
    with path.open(encoding="utf-8", newline="") as file:
        return {row["task_id"]: row[name].strip() for row in csv.DictReader(file)}


def found(scores: np.ndarray, faulty: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """The share of the faulty in the top tenth, and average precision. Ties fall at random."""
    hits = faulty[np.lexsort((generator.random(len(scores)), -scores))]
    precision = np.cumsum(hits) / np.arange(1, len(hits) + 1)
    return np.array([hits[: len(hits) // 10].sum() / hits.sum(), precision[hits].mean()])


def pooled_precision(scores: np.ndarray, faulty: np.ndarray) -> float:
    """Average precision where each task takes the precision at the end of its tie."""
    return float(np.mean([faulty[scores >= score].mean() for score in scores[faulty]]))


def table(title: str, methods: dict[str, np.ndarray], faulty: np.ndarray) -> None:
    """The first method is ours. Intervals of its lead come from resampling tasks."""
    generator, ours = np.random.default_rng(0), next(iter(methods.values()))
    print(f"\n{title}: {faulty.sum()} of {len(faulty):,} tasks")
    print(f"{'':<24}{'top 10%':>8}{'AP':>8}{'pooled':>8}   our lead (95%): top 10%, AP")
    for name, scores in methods.items():
        top, precision = np.mean(
            [found(scores, faulty, generator) for _ in range(SHUFFLES)], axis=0
        )
        draws = generator.integers(len(faulty), size=(SHUFFLES * 5, len(faulty)))
        leads = [
            found(ours[d], faulty[d], generator) - found(scores[d], faulty[d], generator)
            for d in (draws if scores is not ours else [])
            if faulty[d].any()
        ]
        ends: list[list[float]] = (
            np.quantile(leads, [0.025, 0.975], axis=0).T.tolist() if leads else []
        )
        lead = ", ".join(f"{low:+.3f} to {high:+.3f}" for low, high in ends)
        pooled = pooled_precision(scores, faulty)
        print(f"{name:<24}{top:>8.3f}{precision:>8.3f}{pooled:>8.3f}   {lead}")


def ranked(dataset_name: str, task_ids: list[str]) -> np.ndarray:
    """By the order that the command prints. A task that is not listed comes last."""
    from django.core.management import call_command

    with redirect_stdout(io.StringIO()) as printed:
        call_command("suspects", dataset_name, "--json")
    listed = json.loads(printed.getvalue())["tasks"]
    places = {task["task_id"]: place for place, task in enumerate(listed)}
    print(f"\n{dataset_name}: {len(places):,} suspects among {len(task_ids):,} tasks", end="")
    return -np.array([places.get(task_id, len(places)) for task_id in task_ids])


def load(folder: Path, name: str) -> float:
    from datasets.reading import Purpose, read_rows
    from datasets.versions.importing import import_tasks

    began = time.perf_counter()
    reading = read_rows(folder / "tasks.jsonl", purpose=Purpose.TASKS)
    import_tasks(readings=[reading], name=name, by=None)
    for path in sorted((folder / "runs").glob("*.csv")):
        imported(path, name)
    return time.perf_counter() - began


def tasks_of(folder: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (folder / "tasks.jsonl").read_bytes().splitlines()]


def options(folder: Path) -> None:
    load(folder, "options")
    tasks = tasks_of(folder)
    runs = [column(path, "response") for path in sorted((folder / "runs").glob("*.csv"))]
    votes = [Counter(filter(None, (run.get(task["task_id"]) for run in runs))) for task in tasks]
    key = np.array(
        [v.pop(task["expected_output"], 0) for v, task in zip(votes, tasks, strict=True)]
    )
    other = np.array([max(v.values(), default=0) for v in votes])
    methods = {
        "suspects": ranked("options", [task["task_id"] for task in tasks]),
        "votes for another answer": other,
        "those, less the key's": other - key,
        "runs that fail": np.array([v.total() for v in votes]),
    }
    findings = column(folder / "findings.csv", "finding")
    finding = np.array([findings[task["task_id"]] for task in tasks])
    table("Wrong keys", methods, finding == "wrong_groundtruth")
    table("Any finding", methods, finding != "ok")


def free_text(folder: Path) -> None:
    """Here a task is faulty where people accepted two answers that the metric fails."""
    for name in sorted({path.stem.split("-")[0] for path in folder.glob("*.jsonl")}):
        failed: Counter[str] = Counter()
        rescued: Counter[str] = Counter()
        for path in sorted(folder.glob(f"{name}-*.jsonl")):
            run = imported(path, name)
            people = column(folder / "verdicts" / f"{path.stem}.csv", "decision")
            for task_id, passed in run.verdict_set.values_list("task__task_id", "passed"):
                failed[task_id] += passed is False
                rescued[task_id] += passed is False and people.get(task_id) == "correct"
        methods = {
            "suspects": ranked(name, list(failed)),
            "runs that fail": np.array([*failed.values()]),
        }
        table(
            "References that lack an answer", methods, np.array([rescued[t] >= 2 for t in failed])
        )


def scale(folder: Path, times: int) -> None:
    from datasets.tasks.selectors import find_dataset
    from review.curation.suspects.ranking import ranking_of

    with tempfile.TemporaryDirectory() as scratch:
        large = Path(scratch)
        (large / "runs").mkdir()
        copies = [(n, task) for n in range(times) for task in tasks_of(folder)]
        tasks = (
            t | {"task_id": f"{t['task_id']}~{n}", "subcategory": f"{t['subcategory']}~{n}"}
            for n, t in copies
        )
        (large / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)), encoding="utf-8")
        for path in (folder / "runs").glob("*.csv"):
            said = column(path, "response")
            rows = (f"{t['task_id']}~{n},{said[t['task_id']]}" for n, t in copies)
            (large / "runs" / path.name).write_text("\n".join(["task_id,response", *rows]))
        baseline = load(large, "large")
    print(f"{len(copies):,} tasks: importing the runs took {baseline:.0f} s")
    for name in ("first ranking, with lint", "stored ranking"):
        began = time.perf_counter()
        ranking_of(find_dataset("large"))
        took = time.perf_counter() - began
        print(f"{name:<28}{took:>7.2f} s, {took / baseline:.4f} of that")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--free-text", type=Path, metavar="FOLDER", help="EVOUNA's files instead")
    parser.add_argument("--scale", type=int, metavar="TIMES", help="time it on so many copies")
    arguments = parser.parse_args()
    if not arguments.free_text:
        arguments.folder = arguments.folder or public_data("data/mmlu-runs")
    if not (arguments.free_text or arguments.folder).is_dir():
        parser.error(f"{arguments.free_text or arguments.folder} is no folder")
    with throwaway_home():
        if arguments.free_text:
            free_text(arguments.free_text)
        elif arguments.scale:
            scale(arguments.folder, arguments.scale)
        else:
            options(arguments.folder)


if __name__ == "__main__":
    main()
