"""How a file is to be read, between the page's controls and the reader."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import QueryDict

from datasets.reading import Purpose, ReadOptions, fields_for
from datasets.uploads.previews import FilePreview

KEY_BASES = {
    "": "As the file shows",
    "0": "0 is the first option",
    "1": "1 is the first option",
    "text": "A number is an option’s text",
}
ENCODINGS = {
    "": "Detect it",
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (1252)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "mac-roman": "Mac Roman",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean (949)",
}
SEVERAL_COLUMNS = ("choices", "references", "incorrect_references", "response")
MAIN_FIELDS = (
    *("task_id", "input_text", "expected_output", "references", "choices", "response"),
    *("decision", "note", "critical"),
)


def read_options(options: Mapping[str, Any], *, skip_bad_rows: bool = False) -> ReadOptions:
    base = options.get("key_base", "")
    return ReadOptions(
        mapping=options.get("mapping", {}),
        sheet=options.get("sheet") or None,
        key_base=int(base) if base in ("0", "1") else None,
        keys_as_text=base == "text",
        encoding=options.get("encoding") or None,
        skip_bad_rows=skip_bad_rows,
    )


def posted_options(
    posted: QueryDict, before: Mapping[str, Any], shown: FilePreview, purpose: Purpose
) -> dict[str, Any]:
    """Only a column that the user changed is pinned: the reader goes on choosing the others."""
    mapping = dict(before.get("mapping", {}))
    for known in fields_for(purpose):
        if (name := f"column-{known.name}") in posted:
            columns = ",".join(filter(None, posted.getlist(name))).replace("\0", "")
            if columns != shown.mapping.get(known.name, ""):
                mapping[known.name] = columns
    options = {**before, "mapping": mapping}
    for name, allowed in (("key_base", KEY_BASES), ("encoding", ENCODINGS)):
        if posted.get(name) in allowed:
            options[name] = posted[name]
    if posted.get("sheet") in shown.sheets and posted["sheet"] != shown.sheet:
        options["sheet"] = posted["sheet"]
    if any(options.get(name, "") != before.get(name, "") for name in ("sheet", "encoding")):
        options["mapping"] = {}  # its columns may be others
    return {name: value for name, value in options.items() if value}


def mapping_controls(shown: FilePreview, purpose: Purpose) -> list[dict[str, Any]]:
    """A menu for each column that a field has, and one more where it can take several."""
    controls = []
    for known in fields_for(purpose):
        if known.name in ("run", "response") and purpose is Purpose.TASKS:
            continue
        chosen = _columns_in(shown.mapping.get(known.name, ""), shown.columns)
        controls.append(
            {
                "name": known.name,
                "label": known.label,
                "chosen": [*chosen, ""] if known.name in SEVERAL_COLUMNS or not chosen else chosen,
                "columns": list(dict.fromkeys([*shown.columns, *chosen])),
                "main": bool(chosen) or known.name in MAIN_FIELDS,
            }
        )
    return controls


def _columns_in(joined: str, columns: Sequence[str]) -> list[str]:
    parts = joined.split(",")
    if joined not in columns and all(part in columns for part in parts):
        return parts
    return [joined] if joined else []
