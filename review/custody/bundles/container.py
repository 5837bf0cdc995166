"""A bundle's file: gzipped JSON Lines, of a header, a line for each task, and their checksum."""

import gzip
import hashlib
import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from datasets.writing.values import to_json

FORMAT = 2  # 1 has no conversations or passages, and loads as it is
MB = 1024 * 1024
MOST_TASKS = 1_000_000
MOST_BYTES = 500 * MB
MOST_UNPACKED_BYTES = 2048 * MB
MOST_LINE_BYTES = 64 * MB

_START = b'{"capbench_bundle":'
_END = b'{"sha256":'
_GZIP = 31  # zlib's own gzip header holds no time, so the same content gives the same bytes


class BadBundle(UserError):
    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        place = f"{path.name}, line {line:,}" if line else path.name
        super().__init__(f"{place}: {cause}. Nothing was loaded.")


def packed(header: Mapping[str, Any], records: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    """It refuses to write what `checksum_of` would refuse to read."""
    packer, whole, unpacked, size = zlib.compressobj(wbits=_GZIP), hashlib.sha256(), 0, 0
    for record in chain([{"capbench_bundle": FORMAT, **header}], records):
        line = to_json(record) + b"\n"
        whole.update(line)
        chunk = packer.compress(line)
        unpacked, size = unpacked + len(line), size + len(chunk)
        if cause := _too_large(size, unpacked, len(line)):
            raise UserError(f"The bundle cannot be made: {cause}.")
        if chunk:
            yield chunk
    yield packer.compress(_last_line(whole.hexdigest())) + packer.flush()


def checksum_of(path: Path) -> str:
    """Holds the whole file against its checksum and the limits, and parses none of it."""
    whole = hashlib.sha256()
    for _, line in lines_of(path):
        whole.update(line)
    return whole.hexdigest()


def lines_of(path: Path) -> Iterator[tuple[int, bytes]]:
    """Numbered, the header first. Only once the last has come are they known to be intact."""
    whole = hashlib.sha256()
    lines = enumerate(_unpacked(path), 1)
    for number, line in lines:
        if line.startswith(_END):
            if line != _last_line(whole.hexdigest()) or next(lines, None):
                raise BadBundle(path, "it was changed after its export, so its checksum fails")
            return
        if number > MOST_TASKS + 1:
            raise BadBundle(path, f"it has more tasks than the limit of {MOST_TASKS:,}")
        whole.update(line)
        yield number, line
    raise BadBundle(path, "it is cut short, before its checksum")


def _unpacked(path: Path) -> Iterator[bytes]:
    size = path.stat().st_size
    if cause := _too_large(size, 0, 0):
        raise BadBundle(path, cause)
    _check_start(path)
    unpacked = 0
    with gzip.open(path) as file:
        try:
            while line := file.readline(MOST_LINE_BYTES + 1):
                unpacked += len(line)
                if cause := _too_large(size, unpacked, len(line)):
                    raise BadBundle(path, cause)
                yield line
        except EOFError:
            raise BadBundle(path, "it is cut short; copy or export it again") from None
        except (gzip.BadGzipFile, zlib.error):
            raise BadBundle(path, "it is damaged; copy or export it again") from None


def _check_start(path: Path) -> None:
    with path.open("rb") as file:
        first = file.read(64 * 1024)
    if first.startswith(b"version https://git-lfs"):
        raise BadBundle(path, "this is a Git LFS pointer; fetch the file with `git lfs pull`")
    try:
        start = zlib.decompressobj(_GZIP).decompress(first, len(_START) + 10)
    except zlib.error:
        start = b""
    if not start.startswith(_START):
        raise BadBundle(path, "this is no bundle, or a damaged one; `export_bundle` makes them")
    if not any(start.startswith(b"%s%d," % (_START, known + 1)) for known in range(FORMAT)):
        raise BadBundle(path, f"this CapBench reads bundles up to format {FORMAT}; upgrade it")


def _last_line(checksum: str) -> bytes:
    return b'%s"%s"}\n' % (_END, checksum.encode())


def _too_large(size: int, unpacked: int, line: int) -> str:
    if size > MOST_BYTES:
        return f"it is larger than the limit of {MOST_BYTES // MB:,} MB"
    if unpacked > MOST_UNPACKED_BYTES:
        return f"unpacked, it is larger than the limit of {MOST_UNPACKED_BYTES // MB:,} MB"
    if line > MOST_LINE_BYTES:
        return f"one of its lines is longer than the limit of {MOST_LINE_BYTES // MB:,} MB"
    return ""
