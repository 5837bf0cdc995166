"""How much the reader takes. docs/reference/file-formats.md states each of these."""

from .faults import BadFile

MB = 1024 * 1024

MAX_FILE_BYTES = 2048 * MB  # as given, and again once unpacked
MAX_WORKBOOK_BYTES = 200 * MB
MAX_ROWS = 10_000_000
MAX_BLANK_LINES = 2_000_000  # in a row; a whole sheet saved as text has half as many
MAX_BAD_ROWS = 100_000
MAX_COLUMNS = 2_000
MAX_ROW_CHARS = 32_000_000
MAX_FIELD_CHARS = 5_000_000
MAX_LABEL_CHARS = 200  # ids, categories and run names, which are indexed and shown in tables
MAX_NESTING = 64
MAX_OPTIONS = 26  # one for each letter

# Text packs to between a third and a fiftieth of its size. Bombs pack to a thousandth.
MAX_PACKING_RATIO = 200
ALWAYS_UNPACKED_BYTES = 32 * MB

TOO_DEEP = f"values are nested more than {MAX_NESTING} levels deep, which is the limit."
FIELD_TOO_LONG = f"a cell is longer than the limit of {MAX_FIELD_CHARS:,} characters."
ROW_TOO_LONG = f"a row is longer than the limit of {MAX_ROW_CHARS:,} characters."


def check_size(size: int, limit: int | None = None) -> None:
    limit = limit or MAX_FILE_BYTES
    if size > limit:
        raise BadFile(f"the file is larger than the limit of {limit // MB:,} MB. Split it.")


def most_unpacked(packed: int) -> int:
    return min(MAX_FILE_BYTES, max(ALWAYS_UNPACKED_BYTES, packed * MAX_PACKING_RATIO))


def check_unpacked(unpacked: int, packed: int) -> None:
    if unpacked > MAX_FILE_BYTES:
        raise BadFile(
            f"unpacked, the file is larger than the limit of {MAX_FILE_BYTES // MB:,} MB."
        )
    if unpacked > most_unpacked(packed):
        raise BadFile(
            f"the file unpacks to over {MAX_PACKING_RATIO} times its size, which is the limit. "
            "If it is real data, bring it uncompressed."
        )


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise BadFile(f"there are more columns than the limit of {MAX_COLUMNS:,}.")
