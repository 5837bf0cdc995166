"""Checking an exported report from its files alone. No Django, and no database."""

import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.signing.signatures import is_signed_by
from capbench_site.trail.problems import Problems
from review.reporting.reports import first_format
from review.reporting.reports.contents import (
    FILES,
    FIRST_FILES,
    FORMAT,
    SIGNATURE,
    SUMS,
    read_sums,
    sha256,
    signed_text,
)
from review.reporting.reports.deriving import Derivation
from review.reporting.reports.reading import MISSHAPEN, Folder, read_json, read_text

ALWAYS_UNPACKED = 128 << 20
MOST_PACKING = 100  # a real report packs to about a tenth


def verify_report(path: Path, progress: Progress = SILENT, key: str = "") -> dict[str, Any]:
    """`path`: a report's folder, or its zip. `key`: the public key that must have signed it."""
    problems = Problems()
    found: dict[str, Any] = dict.fromkeys(("run", "results", "trail", "sign_off", "public_key"))
    with _folder(path) as folder:
        with (folder / SUMS).open("rb") as file:
            checksums = sha256(file)
        sums = read_sums(read_text(folder, SUMS))
        present = {one.name for one in folder.iterdir() if not one.name.startswith(".")}
        _check_sums(folder, sums, FIRST_FILES, problems)
        if present >= FIRST_FILES:
            try:
                found |= _check_contents(folder, sums, problems, progress)
            except UserError as error:
                problems.add(str(error))
            except (*MISSHAPEN, FileNotFoundError) as error:
                problems.add(f"The files are not shaped as a report's are: {error!r}.")
    if key and found["public_key"] != key:
        problems.add("The report is not signed with that key.")
    unlisted = sorted(present - {SUMS, *sums, *FILES})
    files = {"files": len(sums), "checksums": checksums, "unlisted": unlisted}
    return {**problems.as_json(), "unchecked": [], **found, **files}


@contextmanager
def _folder(path: Path) -> Iterator[Folder]:
    if not path.exists():
        raise UserError(f"There is no folder {path}.")
    if path.is_dir():
        yield _with_sums(path, path)
        return
    try:
        with zipfile.ZipFile(path) as archive:
            _refuse_a_bomb(archive, path)
            yield _with_sums(zipfile.Path(archive), path)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(f"{path} is neither a report's folder nor a sound zip: {error}.") from None


def _refuse_a_bomb(archive: zipfile.ZipFile, path: Path) -> None:
    """`zipfile` reads no more of a file than the size that is stated for it."""
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > max(ALWAYS_UNPACKED, MOST_PACKING * path.stat().st_size):
        raise UserError(
            f"{path} unpacks to {unpacked >> 20:,} MB, past the limit of {MOST_PACKING} times its "
            "size. If you trust it, unzip it and verify the folder."
        )


def _with_sums(folder: Folder, path: Path) -> Folder:
    if not (folder / SUMS).is_file():
        raise UserError(f"{path} has no {SUMS}, so it is no report, or not a whole one.")
    return folder


def _check_sums(
    folder: Folder, sums: Mapping[str, str], needed: Collection[str], problems: Problems
) -> None:
    for name in sorted({*needed, *sums}):
        if not (folder / name).is_file():
            problems.add(f"{name} is missing.")
        elif name not in sums:
            problems.add(f"{SUMS} does not list {name}.")
        else:
            with (folder / name).open("rb") as file:
                if sha256(file) != sums[name]:
                    problems.add(f"{name} does not match its checksum.")


def _check_contents(
    folder: Folder, sums: Mapping[str, str], problems: Problems, progress: Progress
) -> dict[str, Any]:
    facts = read_json(folder, "report.json")
    if facts["format"] not in range(1, FORMAT + 1):
        raise UserError(f"The report has format {facts['format']}; this release knows {FORMAT}.")
    found = {name: facts[name] for name in ("trail", "sign_off")}
    if facts["format"] == 1:
        found["unchecked"] = [first_format.UNCHECKED]
    elif missing := sorted(FILES.keys() - FIRST_FILES - sums.keys()):
        raise UserError(f"{missing[0]} is missing.")
    else:
        found["public_key"] = _signer(folder, sums, problems)
    figures = Derivation(folder, facts, problems).check(progress)
    return {"run": figures["run"], "results": figures["results"], **found}


def _signer(folder: Folder, sums: Mapping[str, str], problems: Problems) -> str | None:
    said = read_json(folder, SIGNATURE)
    if is_signed_by(said["public_key"], said["signature"], signed_text(sums)):
        return str(said["public_key"])
    problems.add(f"The files were changed after they were signed: {SIGNATURE} does not hold.")
    return None
