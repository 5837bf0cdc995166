"""What the flywheel saves in reviews, and what it does to agreement with people.

python -m benchmarks.flywheel [FOLDER] [--set nq] [--whole-queue] [--reverse]

EVOUNA's systems are imported one after another. After each, its doubtful results get the decisions
that EVOUNA's annotators gave, and then the golden set learns from them, or does not.
"""

import argparse
import csv
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.flywheel_home import imported, throwaway_home
from benchmarks.public_data import public_data

if TYPE_CHECKING:
    from capbench_site.accounts.models import User
    from evaluation.runs.models import Run

SYSTEMS = ("fid", "gpt35", "chatgpt", "gpt4", "newbing")  # in the order of their release
ARMS = ("no flywheel", "proposals", "proposals and refit")


def review(run: "Run", people: dict[str, str], whole_queue: bool, by: "User") -> Counter[str]:
    from review.ledger.deciding.recording import Entry, record_decisions

    verdicts = run.verdict_set.filter(task__task_id__in=people)
    wanted = verdicts.all() if whole_queue else verdicts.filter(doubtful=True)
    queue = list(wanted.filter(queue="open").values_list("pk", "task__task_id"))
    counts = Counter(results=verdicts.count(), reviews=len(queue))
    counts["reused"] = wanted.filter(source="reused").exclude(flags="").count()
    entries = [Entry(pk, people[task_id]) for pk, task_id in queue]
    record_decisions(run=run, entries=entries, kind="review", by=by, actor=by)
    for task_id, passed, value in verdicts.values_list("task__task_id", "passed", "value"):
        counts["metric"] += passed == (people[task_id] == "correct")
        counts["verdicts"] += value == people[task_id]
    return counts


def turn_the_wheel(run: "Run", refitting: bool, by: "User") -> Counter[str]:
    """A curator who approves in bulk, and leaves alone whatever is held back."""
    from capbench_site.core.errors import UserError
    from capbench_site.core.progress import SILENT
    from capbench_site.jobs.running import with_follow_ups
    from datasets.versions.publishing import publish
    from review.curation.proposals.bulk import approve_safe
    from review.curation.proposals.selectors import Choice, all_proposals
    from review.curation.proposals.settling import reject
    from review.curation.refitting.adopting import adopt
    from review.curation.refitting.fitting import refit

    dataset = run.dataset
    done = approve_safe(proposals=list(Choice("open", dataset.pk).narrow(all_proposals())), by=by)
    reject(proposals=done.held, by=by)
    counts = Counter(approved=len(done.approved), held=len(done.held))
    with with_follow_ups(SILENT):
        if done.approved:
            publish(dataset=dataset, by=by)
        if refitting:
            with suppress(UserError):  # too few decisions so far
                made = refit(dataset=dataset, by=by)
                if made.report["finding"] == "better":
                    adopt(dataset=dataset, refit=made, by=by)
                    counts["adopted"] += 1
    return counts


def replay(paths: list[Path], arm: str, whole_queue: bool, by: "User") -> Counter[str]:
    """The first system meets the same golden set in every arm, so it is not counted."""
    total: Counter[str] = Counter()
    for path in paths:
        with (path.parent / "verdicts" / f"{path.stem}.csv").open(encoding="utf-8") as file:
            people = {row["task_id"]: row["decision"] for row in csv.DictReader(file)}
        run = imported(path, f"{paths[0].stem} {arm}")
        counts = review(run, people, whole_queue, by)
        if path != paths[0]:
            total += counts
        if arm != ARMS[0] and path != paths[-1]:
            total += turn_the_wheel(run, arm == ARMS[2], by)
    return total


def show(name: str, arms: dict[str, Counter[str]]) -> None:
    base = arms[ARMS[0]]
    print(f"\n{name}: {base['results']:,} answers of the four later systems")
    heads = ("reviews", "saved", "reused", "metric", "verdicts", "approved", "held", "refits")
    print(f"{'':<21}" + "".join(f"{head:>9}" for head in heads))
    for arm, c in arms.items():
        cells = (
            *(c["reviews"], f"{1 - c['reviews'] / base['reviews']:.1%}", c["reused"]),
            *(f"{c[agreed] / c['results']:.4f}" for agreed in ("metric", "verdicts")),
            *(c["approved"], c["held"], c["adopted"]),
        )
        print(f"{arm:<21}" + "".join(f"{cell:>9}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--set", action="append", choices=["nq", "tq"], help="default: both")
    parser.add_argument("--whole-queue", action="store_true", help="review every flagged result")
    parser.add_argument("--reverse", action="store_true", help="the terse system comes last")
    arguments = parser.parse_args()
    arguments.folder = arguments.folder or public_data("data/evouna")
    if not (arguments.folder / "verdicts").is_dir():
        parser.error(f"{arguments.folder} holds no verdicts folder")
    systems = SYSTEMS[::-1] if arguments.reverse else SYSTEMS
    with throwaway_home():
        from capbench_site.accounts.people import add_person

        by = add_person(name="replay", role="curator", password=None, by=None)
        for name in arguments.set or ["nq", "tq"]:
            paths = [arguments.folder / f"{name}-{system}.jsonl" for system in systems]
            show(name, {arm: replay(paths, arm, arguments.whole_queue, by) for arm in ARMS})
    print("\nmetric: its agreement with people on arrival; verdicts: the same after the reviews")


if __name__ == "__main__":
    main()
