"""Fetching a benchmark's file once, into the home's cache. Nothing is fetched unless asked for."""

import os
from pathlib import Path
from typing import BinaryIO

from capbench_site.config.home import cache_dir
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.core.progress import Progress
from datasets.catalogue.benchmarks import Benchmark

HUB = "https://huggingface.co"
LARGEST = 500 * 1024 * 1024  # the files are tens of megabytes at most
PARQUET_MARK = b"PAR1"  # at both ends of a whole file


def hub_url() -> str:
    given = os.environ.get("CAPBENCH_HUB_URL") or os.environ.get("HF_ENDPOINT") or HUB
    return given.strip().rstrip("/")


def download(benchmark: Benchmark, progress: Progress) -> Path:
    path = cache_dir() / "benchmarks" / benchmark.key / Path(benchmark.file).name
    with held(f"download:{benchmark.key}"):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            try:
                with partial.open("w+b") as file:
                    _fetch(benchmark, file, progress)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
    return path


def _fetch(benchmark: Benchmark, file: BinaryIO, progress: Progress) -> None:
    import httpx  # slow to import

    url = f"{hub_url()}/datasets/{benchmark.repository}/resolve/main/{benchmark.file}"
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=60) as response:
            if response.status_code != 200:
                raise _refusal(benchmark, f"HTTP {response.status_code}")
            size = response.headers.get("content-length", "")
            progress.stage(f"Downloading {benchmark.title}", int(size) if size.isdigit() else 0)
            for chunk in response.iter_bytes():
                file.write(chunk)
                if file.tell() > LARGEST:
                    raise _refusal(benchmark, "the file is far larger than it should be")
                progress.advance(len(chunk))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _refusal(benchmark, str(error) or type(error).__name__) from error
    file.seek(max(0, file.tell() - len(PARQUET_MARK)))
    if file.read() != PARQUET_MARK:
        raise _refusal(benchmark, "what came is not a whole Parquet file")


def _refusal(benchmark: Benchmark, cause: str) -> UserError:
    return UserError(
        f"Cannot download {benchmark.title} ({benchmark.repository}, {benchmark.file}): {cause}. "
        "Try again, or bring the file yourself."
    )
