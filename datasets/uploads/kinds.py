"""What differs between uploading tasks, a run and decisions. The rest is one flow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django import forms

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from datasets.reading import InputRow, Purpose, Reading, ReadOptions, read_rows
from datasets.uploads.previews import FilePreview, preview_file

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class File:
    path: Path
    name: str
    options: ReadOptions

    def read(self, purpose: Purpose) -> Reading[InputRow]:
        return read_rows(self.path, purpose=purpose, options=self.options, name=self.name)


class Kind:
    name: str
    title: str
    needs: str  # what the file must hold
    form: type[forms.Form]
    most_files = 1

    def purpose(self, settings: Settings) -> Purpose:
        raise NotImplementedError

    def defaults(self, file_name: str) -> dict[str, Any]:
        return {}

    def preview(self, file: File, settings: dict[str, Any]) -> FilePreview:
        """It may fill in settings that the file gives away."""
        return preview_file(file.path, file.name, self.purpose(settings), file.options)

    def carry_out(
        self, files: Sequence[File], settings: Settings, by: User | None, progress: Progress
    ) -> dict[str, str]:
        """Import the files, and return the `url` to go to and a `message`."""
        raise NotImplementedError


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> None:
    KINDS[kind.name] = kind
