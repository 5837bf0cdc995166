"""Other tools' output and published benchmarks, recognised by shape and turned into plain rows."""

from ..faults import BadRow
from ..tables import Records, Table
from . import (
    benchmarks,
    inspect_logs,
    lm_eval,
    mmlu,
    openai_batch,
    plain_tools,
    promptfoo,
    reading_sets,
)
from .layout import Layout

LAYOUTS: tuple[Layout, ...] = (
    inspect_logs.LAYOUT,
    lm_eval.LAYOUT,
    promptfoo.LAYOUT,
    *openai_batch.LAYOUTS,
    *plain_tools.LAYOUTS,
    *benchmarks.LAYOUTS,
    *reading_sets.LAYOUTS,
)

_ROWS_TRIED = 5  # the first may be the bad one


def apply_layout(table: Table) -> None:
    head = table.head(_ROWS_TRIED)
    inspect_logs.require_samples(table, head)
    layout = next((one for one in LAYOUTS if any(map(one.recognises, head))), None)
    if layout is None:
        mmlu.apply(table, head)
        return
    source = table.records

    def records() -> Records:
        convert = layout.converter(table)
        for row, record in source():
            try:
                converted = [record] if isinstance(record, BadRow) else list(convert(record, row))
            except BadRow as fault:
                converted = [fault]
            yield from ((row, one) for one in converted)

    table.format, table.records, table.columns = layout.name, records, []
    table.mapping |= layout.mapping
