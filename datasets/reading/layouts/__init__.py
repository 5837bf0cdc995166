"""Other tools' output and published benchmarks, recognised by shape and turned into plain rows."""

from dataclasses import replace

from ..faults import BadRow
from ..rows import Purpose
from ..tables import Records, Table
from . import (
    benchmarks,
    by_paths,
    inspect_logs,
    label_studio,
    lm_eval,
    mmlu,
    openai_batch,
    plain_tools,
    promptfoo,
    reading_sets,
    traces,
)
from .layout import Layout

LAYOUTS: tuple[Layout, ...] = (
    inspect_logs.LAYOUT,
    lm_eval.LAYOUT,
    label_studio.ANSWERS,
    traces.LAYOUT,
    *promptfoo.LAYOUTS,
    *openai_batch.LAYOUTS,
    *by_paths.LAYOUTS,
    *plain_tools.LAYOUTS,
    *benchmarks.LAYOUTS,
    *reading_sets.LAYOUTS,
)

_ROWS_TRIED = 5  # the first may be the bad one


def apply_layout(table: Table, purpose: Purpose) -> None:
    head = table.head(_ROWS_TRIED)
    inspect_logs.require_samples(table, head)
    layouts = (label_studio.DECISIONS,) if purpose is Purpose.DECISIONS else LAYOUTS
    layout = next((one for one in layouts if any(map(one.recognises, head))), None)
    if layout is None:
        mmlu.apply(table, head)
        return
    source = replace(table)

    def records() -> Records:
        convert = layout.converter(source)
        for row, record in (layout.gather or iter)(source.records()):
            try:
                converted = [record] if isinstance(record, BadRow) else list(convert(record, row))
            except BadRow as fault:
                converted = [fault]
            yield from ((row, one) for one in converted)

    table.format, table.records, table.columns, table.converted = layout.name, records, [], True
    table.mapping |= layout.mapping
    if layout.counts_rows:
        table.scope = lm_eval.task_of(table.name, head)
