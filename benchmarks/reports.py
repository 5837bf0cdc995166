"""Time and peak memory of `report` and `verify`, beside a plain export of the same run.

python -m benchmarks.reports [--sizes 10000 100000]
"""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.scale import Store, table, write_answers
from tests.homes import Home


def measure(store: Store) -> None:
    answers, folder = store.home.path / "answers.jsonl", store.home.path / "report"
    write_answers(answers, store.size)
    store.home.run("import_run", answers, "--name", "big")
    store.command("Export", "export", "big", "--out", store.home.path / "export.jsonl")
    store.command("Report", "report", "big", "--out", folder)
    store.command("Verify the report", "verify", folder)
    store.figures["Report, MB on disk"] = sum(p.stat().st_size for p in folder.iterdir()) / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    stores = []
    for size in sorted(parser.parse_args().sizes):
        with ExitStack() as stack:
            home = Home(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            stack.callback(home.close)
            stores.append(Store(size, home))
            measure(stores[-1])
    print(table(stores))


if __name__ == "__main__":
    main()
