"""Bulk uploads. Rows sent as JSON are stored as a file too, so one reader checks them all."""

import json
from typing import Any

from rest_framework import serializers

from capbench_site.accounts.models import User
from capbench_site.files import store
from capbench_site.files.models import StoredFile
from datasets.reading import read_options
from datasets.uploads.options import KEY_BASES
from evaluation.runs.labels import LONGEST_TAG, MOST_TAGS, cleaned_labels
from review.api.given import Given, Text, check_storable, several

ROWS = "rows.jsonl"
READ_OPTIONS = ("key_base", "sheet", "encoding", "skip_bad_rows", "logs")


class HowToRead(Given):
    map = several(
        Text(500),
        most=50,
        min_length=0,
        required=False,
        help_text="`FIELD=COLUMN`, for a column whose name is not recognised.",
    )
    key_base = serializers.ChoiceField(
        [base for base in KEY_BASES if base],
        required=False,
        help_text="Whether a numeric key counts options from 0 or from 1, or is an option's text.",
    )
    skip_bad_rows = serializers.BooleanField(
        default=False, help_text="Else one bad row refuses them all."
    )


class Rows(HowToRead):
    rows = serializers.ListField(
        child=serializers.DictField(), min_length=1, help_text="As in a JSON Lines file."
    )


class File(HowToRead):
    file = serializers.FileField(allow_empty_file=True, help_text="In any format that imports.")
    sheet = Text(200, required=False, help_text="Of a workbook.")
    encoding = Text(40, required=False, help_text="Default: detect it.")


class Labelled(Given):
    system = Text(200, required=False, allow_blank=True, help_text="A trend has a line for each.")
    date = serializers.DateField(required=False, help_text="Default: the day of the import.")
    tags = several(Text(LONGEST_TAG), most=MOST_TAGS, min_length=0, required=False)


class OfAnswers(Labelled):
    logs = serializers.BooleanField(
        default=False, help_text="Rows may lack a reference, and new questions join the dataset."
    )


def labels_in(given: dict[str, Any]) -> dict[str, Any]:
    """Checked, and in JSON's types, for a job."""
    return {n: str(v) if n == "date" else v for n, v in cleaned_labels(given).items()}


def keep(given: dict[str, Any], *, by: User) -> StoredFile:
    """Move the file or the rows out of `given`, into the store."""
    if file := given.pop("file", None):
        check_storable(file.name, "The file's name")
        return store.store(name=file.name, content=file.chunks(), by=by)
    lines = (json.dumps(row).encode() + b"\n" for row in given.pop("rows"))
    return store.store(name=ROWS, content=lines, by=by)


def how_to_read(given: dict[str, Any]) -> dict[str, Any]:
    """As `read_options` takes it, which refuses a bad `map` before any job starts."""
    options = {name: value for name, value in given.items() if name in READ_OPTIONS}
    return {**options, "mapping": read_options(given).mapping}
