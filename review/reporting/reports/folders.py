"""Putting a report into a user's folder, whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.core.scratch import scratch_folder
from evaluation.runs.models import Run
from review.reporting.reports.contents import FILES, FIRST_FILES, SUMS, read_sums
from review.reporting.reports.packing import record_export, unpack
from review.reporting.reports.writing import checksum, write_files
from review.reporting.sign_offs.models import SignOff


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
    try:
        if there := out.exists():
            _check_room(out)
        with scratch_folder(out if there else out.parent) as folder:
            yield folder
            if there:
                _move_in(folder, out)
            else:
                folder.rename(out)
    except OSError as error:
        raise UserError(f"Cannot write a report to {out}: {error.strerror or error}.") from None


def _move_in(folder: Path, out: Path) -> None:
    # The checksums first: `verify` then sees it, should the rest not follow.
    names = sorted((path.name for path in folder.iterdir()), key=lambda name: name != SUMS)
    for name in names:
        (folder / name).replace(out / name)
    for name in FILES.keys() - names:  # a report of an earlier format has fewer
        (out / name).unlink(missing_ok=True)


def _check_room(out: Path) -> None:
    if not out.is_dir():
        raise UserError(f"{out} is a file. A report needs a folder.")
    with suppress(OSError, UserError, UnicodeError):
        if read_sums((out / SUMS).read_text(encoding="utf-8")).keys() >= FIRST_FILES:
            return
    if taken := [name for name in (SUMS, *FILES) if (out / name).exists()]:
        raise UserError(f"{out / taken[0]} is no part of an earlier report. Choose another folder.")
