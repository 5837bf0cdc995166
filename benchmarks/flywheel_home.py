"""A throwaway home, and files imported into it through the same services as users' own."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evaluation.runs.models import Run


@contextmanager
def throwaway_home() -> Iterator[None]:
    """On SQLite, whatever the environment says. Import models only inside it."""
    with tempfile.TemporaryDirectory(prefix="capbench-benchmark-") as home:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(CAPBENCH_HOME=home, DJANGO_SETTINGS_MODULE="capbench_site.settings")
        import django

        django.setup()
        from capbench_site.running.database import prepare_database

        prepare_database()
        yield


def imported(path: Path, dataset: str) -> "Run":
    """With the lexical back end, which gives the same `p_correct` as any other."""
    from capbench_site.core.progress import SILENT
    from capbench_site.jobs.running import with_follow_ups
    from datasets.reading import read_rows
    from evaluation.importing.runs import import_run
    from evaluation.scores.scorers import new_config

    with with_follow_ups(SILENT):
        return import_run(
            read=lambda purpose: read_rows(path, purpose=purpose),
            name=f"{dataset} {path.stem}",
            dataset_name=dataset,
            config=new_config(similarity="lexical"),
            by=None,
        ).runs[0]
