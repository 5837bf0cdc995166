"""The backup file: a zip of one JSON Lines file for each table, and a manifest that sums them."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError

FORMAT = "capbench-backup-1"
MANIFEST = "manifest.json"
MOST_MANIFEST_BYTES = 16 << 20
MOST_ROW_BYTES = 200 << 20  # the longest row that imports, with every character escaped
_AT_ONCE = 1 << 20
# What zipfile and json raise for bytes that are not what they should be.
_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(KeyError, ValueError, TypeError, AttributeError, OverflowError),
)


@dataclass(frozen=True)
class Part:
    columns: list[str]
    rows: int
    sha256: str
    last_id: int | None


@dataclass(frozen=True)
class Manifest:
    made_at: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Part]

    @property
    def rows(self) -> int:
        return sum(part.rows for part in self.tables.values())


def create(file: IO[bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)


def add_table(archive: zipfile.ZipFile, name: str, lines: Iterable[bytes]) -> tuple[int, str]:
    """The number of rows, and their hash."""
    whole, count, waiting = hashlib.sha256(), 0, bytearray()
    with archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
        for line in lines:
            whole.update(line)
            count += 1
            waiting += line
            if len(waiting) >= _AT_ONCE:
                member.write(waiting)
                waiting.clear()
        member.write(waiting)
    return count, whole.hexdigest()


def add_manifest(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    content = asdict(manifest)
    whole = {"format": FORMAT, **content, "sha256": digest(content)}
    archive.writestr(MANIFEST, json.dumps(whole, indent=1))


class Backup:
    """A backup file, open for reading."""

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path = path
        with self._reading("its list of contents"):
            self._archive = zipfile.ZipFile(file)
            with self._archive.open(MANIFEST) as member:
                content = json.loads(self._within(MOST_MANIFEST_BYTES, member.read, MANIFEST))
            if (given := content.pop("format")) != FORMAT:
                raise UserError(f"{path} has the format {given!r}, which needs a newer CapBench.")
            if content.pop("sha256") != digest(content):
                raise ValueError
            self.manifest = Manifest(
                made_at=content["made_at"],
                migrations=[(app, name) for app, name in content["migrations"]],
                tables={name: Part(**part) for name, part in content["tables"].items()},
            )

    def batches(self, name: str) -> Iterator[list[bytes]]:
        """A table's lines. It raises at the end if they are not the ones that were saved."""
        whole, part = hashlib.sha256(), self.manifest.tables[name]
        left = part.rows
        with self._reading(f"the table {name}"), self._archive.open(f"{name}.jsonl") as packed:
            member = io.BufferedReader(packed, _AT_ONCE)  # type: ignore[type-var]
            while block := member.read(_AT_ONCE):
                block += self._within(MOST_ROW_BYTES, member.readline, f"a row of {name}")
                whole.update(block)
                if (left := left - block.count(b"\n")) < 0:
                    raise ValueError
                yield block.splitlines()
            if whole.hexdigest() != part.sha256:
                raise ValueError

    def _within(self, most: int, read: Callable[[int], bytes], what: str) -> bytes:
        if len(content := read(most + 1)) > most:
            raise UserError(
                f"In {self.path}, {what} unpacks to more than the limit of {most >> 20} MB. "
                "Nothing was restored."
            )
        return content

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except _FAULTS:
            raise UserError(
                f"{self.path} is damaged, or is no CapBench backup: {what} is missing or changed. "
                "Nothing was restored."
            ) from None
