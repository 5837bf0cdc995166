"""Putting files into the database, and getting them out, a piece at a time."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.bulk import short_write
from capbench_site.core.errors import UserError
from capbench_site.files.models import FilePiece, StoredFile

PIECE = 1 << 20
KEPT_FOR = timedelta(days=2)


def store(
    *, name: str, content: Iterable[bytes], by: User | None, temporary: bool = True
) -> StoredFile:
    """A temporary file, or one that was never finished, is deleted after `KEPT_FOR`."""
    old = StoredFile.objects.filter(temporary=True, created_at__lt=timezone.now() - KEPT_FOR)
    for file in old:
        discard(file)
    file = StoredFile.objects.create(name=name, by=by)
    whole = hashlib.sha256()
    for number, piece in enumerate(_pieces(content)):
        whole.update(piece)
        file.size += len(piece)
        with short_write():
            FilePiece.objects.create(file=file, number=number, content=piece)
    file.sha256, file.temporary = whole.hexdigest(), temporary
    file.save()
    return file


def _pieces(content: Iterable[bytes]) -> Iterator[bytes]:
    held = bytearray()
    for chunk in content:
        held += chunk
        while len(held) >= PIECE:
            yield bytes(held[:PIECE])
            del held[:PIECE]
    if held:
        yield bytes(held)


def find(file_pk: int) -> StoredFile:
    file = StoredFile.objects.filter(pk=file_pk).exclude(sha256="").first()
    if file is None:
        raise UserError("That file is no longer kept. Upload it again.")
    return file


def read(file: StoredFile) -> Iterator[bytes]:
    for number in range(-(-file.size // PIECE)):
        yield bytes(FilePiece.objects.get(file=file, number=number).content)


@contextmanager
def on_disk(file: StoredFile) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="capbench-") as folder:
        suffix = "".join(s for s in Path(file.name).suffixes[-2:] if s[1:].isalnum())
        path = Path(folder) / f"upload{suffix[-20:]}"
        with path.open("wb") as copy:
            copy.writelines(read(file))
        yield path


def discard(file: StoredFile) -> None:
    StoredFile.objects.filter(pk=file.pk).update(sha256="", temporary=True)
    for piece in list(FilePiece.objects.filter(file=file).values_list("pk", flat=True)):
        with short_write():
            FilePiece.objects.filter(pk=piece).delete()
    file.delete()
