"""Finding a benchmark's files in a folder, as its publishers pack them."""

import re
from collections.abc import Sequence
from pathlib import Path

from capbench_site.core.errors import UserError
from datasets.catalogue.benchmarks import Benchmark

FORMATS = (".parquet", ".jsonl", ".json", ".csv")  # of one file in several, the first is taken
SPLITS = {"test": {"test"}, "validation": {"validation", "val", "dev"}}
ANY_SPLIT = {"train", "test", "validation", "val", "dev"}
# Parts of the same download that are other benchmarks, or the same questions again.
OTHER_PARTS = {"easy", "corpus", "verified", "evidence", "infos"}
WHOLE_SETS = ("all", "rc.nocontext", "nq_open", "plain_text", "distractor", "generation")


def folder_in(parent: Path, benchmark: Benchmark) -> Path | None:
    names = (benchmark.key, *benchmark.folders)
    found = {child.name.lower(): child for child in parent.iterdir() if child.is_dir()}
    return next((found[name] for name in names if name in found), None)


def files_of(benchmark: Benchmark, paths: Sequence[Path]) -> list[Path]:
    """A file is taken as it is. Of a folder, only the benchmark's split is taken."""
    found = (_in_folder(benchmark, path) if path.is_dir() else [path] for path in paths)
    return [file for files in found for file in files]


def _in_folder(benchmark: Benchmark, folder: Path) -> list[Path]:
    every = (file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file())
    files = [file for file in every if _is_data(file)]
    files = [file for file in files if file.parts[0] in WHOLE_SETS] or files
    chosen = [file for file in files if _words(file) & SPLITS[benchmark.split]]
    chosen = chosen or [file for file in files if not _words(file) & ANY_SPLIT]
    if not chosen:
        raise UserError(f"{folder} holds no file of {benchmark.title}'s {benchmark.split} split.")
    best: dict[Path, Path] = {}
    for file in sorted(chosen, key=lambda file: FORMATS.index(_unpacked(file).suffix.lower())):
        best.setdefault(_unpacked(file).with_suffix(""), file)
    return [folder / file for file in sorted(best.values())]


def _is_data(file: Path) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) for part in file.parts)
    known = _unpacked(file).suffix.lower() in FORMATS
    return known and not hidden and not _words(file) & OTHER_PARTS


def _unpacked(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() == ".gz" else file


def _words(file: Path) -> set[str]:
    return set(re.findall(r"[a-z]+", file.as_posix().lower()))
