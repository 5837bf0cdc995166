from contextlib import ExitStack
from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.files import store
from capbench_site.jobs.registry import job
from datasets.catalogue.benchmarks import BENCHMARKS
from datasets.catalogue.downloading import download
from datasets.catalogue.importing import import_alone, import_curated
from datasets.catalogue.sources import File, read_source


@job("import_benchmarks")
def import_benchmarks(
    *, uploads: dict[str, list[int]], by: User | None, progress: Progress
) -> dict[str, Any]:
    """`uploads` has each benchmark's stored files. One with none is downloaded."""
    sources = []
    for benchmark in (known for key, known in BENCHMARKS.items() if key in uploads):
        with ExitStack() as stack:
            stored = [store.find(pk) for pk in uploads[benchmark.key]]
            files = [File(stack.enter_context(store.on_disk(file)), file.name) for file in stored]
            if not files:
                path = download(benchmark, progress)
                files = [File(path, path.name)]
            sources.append(read_source(benchmark, files, progress))
    if sources[0].benchmark.is_curated:
        done, _ = import_curated(sources=sources, by=by, progress=progress)
    else:
        done = import_alone(source=sources[0], by=by, progress=progress)
    added = f"Tasks added: {done.added:,}." if done.added else "It had all of these tasks already."
    return {"url": done.dataset.get_absolute_url(), "message": added}
