"""A slice's pages against the unsliced ones, and the list of runs as decisions pile up.

python -m benchmarks.slices [--results 1000000]

A run of 1,000 answers is imported, and then copied inside the database to the size that is asked
for, which takes a fraction of an import's time. Times are this process's, through Django's client.
"""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

SEED, ROUNDS = 1000, 15
LANGUAGES = ["en"] * 12 + ["de"] * 5 + ["fr", "ja", "pt"]


def make_run(size: int) -> Any:
    from django.db import connection, transaction
    from django.db.models import F

    from datasets.tasks.models import Task
    from evaluation.runs.models import Result
    from evaluation.scores.models import Score
    from review.ledger.verdicts.models import Tally, Verdict
    from tests import making

    chance = random.Random(0)
    rows = [
        making.choice_row(
            f"t{n}",
            chance.choice("BBBA"),
            category=f"subject {n % 12}",
            language=chance.choice(LANGUAGES) if n else "cy",
        )
        for n in range(SEED)
    ]
    run, copies = making.make_run(rows), size // SEED
    with transaction.atomic(), connection.cursor() as cursor:
        for model in (Task, Result, Score, Verdict):
            names = [field.column for field in model._meta.concrete_fields]
            values = ", ".join(_copied(model is Task, name) for name in names)
            steps = f"VALUES (1) UNION ALL SELECT n + 1 FROM copy WHERE n < {copies - 1}"
            table, columns = model._meta.db_table, ", ".join(map(_quoted, names))
            cursor.execute(
                f"WITH RECURSIVE copy(n) AS ({steps}) INSERT INTO {table} ({columns}) "
                f"SELECT {values} FROM copy CROSS JOIN {table}"
            )
        Tally.objects.update(**{n: F(n) * copies for n in ("count", "score_sum", "priority_sum")})
        cursor.execute("ANALYZE")
    run.result_count = copies * SEED
    run.save()
    return run


def _quoted(name: str) -> str:
    return f'"{name}"'


def _copied(of_a_task: bool, name: str) -> str:
    if of_a_task and name in ("task_id", "question_key"):
        return f"{name} || '-' || n"
    keys = ("id", "task_id", "result_id", "score_id", "position")
    return f"{name} + n * {SEED}" if name in keys else _quoted(name)


def decide(run: Any, by: Any, result_pks: list[int]) -> None:
    from capbench_site.core.progress import SILENT
    from capbench_site.jobs.running import with_follow_ups
    from review.ledger.deciding.recording import Entry, record_decisions

    entries = [Entry(pk, "correct" if pk % 5 else "incorrect") for pk in result_pks]
    with with_follow_ups(SILENT):
        record_decisions(run=run, entries=entries, kind="review", by=by, actor=by)


def timed(client: Any, path: str, before: Callable[[], object] = lambda: None) -> float:
    """The median milliseconds."""
    times = []
    for _ in range(ROUNDS):
        before()
        began = time.process_time()
        page = client.get(path)
        times.append(1000 * (time.process_time() - began))
        assert page.status_code == 200, path
        assert b"being updated" not in page.content, path
    return median(times)


def measure(size: int) -> None:
    from django.test import Client

    from review.ledger.slices.preparing import prepare
    from review.reviewing.audits.models import Audit
    from review.reviewing.audits.packing import sampled_tasks
    from tests import making

    run, curator, client = make_run(size), making.person("curator"), Client(SERVER_NAME="127.0.0.1")
    client.force_login(curator)
    making.command("audit", run.name, "--size", 200, "--seed", 0)
    sample = sampled_tasks(Audit.objects.get())  # a task and its result have the same key here
    others = list(set(random.Random(1).sample(range(1, size), 10_500)).difference(sample))
    lists = []
    for first, pks in ((1000, sample + others[:800]), (10_000, others[800:9800])):
        decide(run, curator, pks)
        moved = timed(client, "/", lambda: decide(run, curator, [others.pop()]))
        lists.append((timed(client, "/"), moved))
        print(
            f"List of runs, {first:,} decisions: {lists[-1][0]:.1f} ms; after one more, {moved:.1f}"
        )
    print(f"  ratios: {lists[1][0] / lists[0][0]:.2f} and {lists[1][1] / lists[0][1]:.2f}")
    began = time.process_time()
    prepare(run, "language")
    print(f"Preparing a column of {size:,} results: {time.process_time() - began:.1f} s")
    ms = partial(timed, client)
    for page in (f"/runs/{run.pk}/", f"/runs/{run.pk}/results/"):
        print(f"{page}: {(whole := ms(page)):.1f} ms")
        for query in ("", "&value=en", "&value=cy")[page.endswith("results/") :]:
            took = ms(f"{page}?column=language{query}")
            print(
                f"  ?column=language{query:<10} {took:6.1f} ms, {took / whole:.2f} times",
                flush=True,
            )


def false_alarms(shuffles: int = 1000) -> None:
    import numpy as np

    from review.ledger.verdicts.counts import Counts
    from review.reporting.runs.slices import slice_lines

    chance, alarms = np.random.default_rng(0), 0
    right, codes = chance.random(2000) < 0.8, chance.geometric(0.15, 2000).clip(max=20) - 1
    for _ in range(shuffles):
        hits = np.bincount(codes, chance.permutation(right)).astype(int).tolist()
        sizes = zip(hits, np.bincount(codes).tolist(), strict=True)
        lines = slice_lines([Counts(n, correct=k, incorrect=n - k) for k, n in sizes])
        alarms += any(line["worse"] for line in lines)
    print(f"A shuffled column of 20 slices had a worse one in {alarms / shuffles:.1%} of trials.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=1_000_000, help="at least 20,000")
    size = parser.parse_args().results
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {"CAPBENCH_HOME": home, "DJANGO_SETTINGS_MODULE": "capbench_site.settings"}
        import django

        django.setup()
        from capbench_site.running.database import prepare_database

        prepare_database()
        false_alarms()
        measure(size)


if __name__ == "__main__":
    main()
