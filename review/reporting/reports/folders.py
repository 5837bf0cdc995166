"""Putting a report into a user's folder, whole or not at all."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from evaluation.runs.models import Run
from review.reporting.reports.contents import FILES, SUMS, read_sums
from review.reporting.reports.models import SignOff
from review.reporting.reports.packing import record_export, unpack
from review.reporting.reports.writing import checksum, write_files


def write_report(
    *, run: Run, out: Path, signed: SignOff | None, by: User | None, progress: Progress = SILENT
) -> str:
    """The signed report, or with None the run as it stands. Returns the hash of SHA256SUMS."""
    with _staged(out) as folder:
        if signed:
            unpack(signed.file, folder)
        else:
            write_files(run, folder, progress)
        checksums = checksum(folder / SUMS)
    record_export(by, run, checksums)
    return checksums


@contextmanager
def _staged(out: Path) -> Iterator[Path]:
    """An earlier report is replaced. No other file is touched."""
    there = out.exists()
    try:
        if there:
            _check_room(out)
        folder = (out if there else out.parent) / f".report.{secrets.token_hex(4)}.partial"
        folder.mkdir(parents=True)
        try:
            yield folder
            if there:
                # The checksums first: `verify` then sees it, should the rest not follow.
                for path in sorted(folder.iterdir(), key=lambda path: path.name != SUMS):
                    path.replace(out / path.name)
            else:
                folder.rename(out)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        raise UserError(f"Cannot write a report to {out}: {error.strerror or error}.") from None


def _check_room(out: Path) -> None:
    if not out.is_dir():
        raise UserError(f"{out} is a file. A report needs a folder.")
    with suppress(OSError, UserError, UnicodeError):
        if read_sums((out / SUMS).read_text(encoding="utf-8")).keys() >= FILES.keys():
            return
    if taken := [name for name in (SUMS, *FILES) if (out / name).exists()]:
        raise UserError(f"{out / taken[0]} is no part of an earlier report. Choose another folder.")
