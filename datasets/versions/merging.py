"""Carrying a change that was made to an older state of a task over to its present one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from datasets.tasks.state import TaskState


@dataclass
class Merge:
    fields: dict[str, Any] = field(default_factory=dict)  # the value of an `edit`; may be empty
    conflicts: list[str] = field(default_factory=list)  # what both sides changed, differently


def merge(*, base: TaskState, wanted: TaskState, present: TaskState, overrule: bool) -> Merge:
    """Do to `present` what turned `base` into `wanted`. `overrule` says who wins a conflict."""
    merger = _Merger(overrule)
    fields = merger.answers(base, wanted, present)
    fields["incorrect_references"] = _listed(
        base.incorrect_references, wanted.incorrect_references, present.incorrect_references
    )
    for name in ("facts", "category", "subcategory", "capability"):
        fields[name] = merger.value(name, *(getattr(s, name) for s in (base, wanted, present)))
    for name in ("metadata", "quality_flags"):
        fields[name] = merger.mapping(*(getattr(s, name) for s in (base, wanted, present)))
    merged = present.edited(fields)
    changed = {n: value for n, value in fields.items() if getattr(merged, n) != getattr(present, n)}
    return Merge(changed, merger.conflicts)


_ABSENT = object()


class _Merger:
    def __init__(self, overrule: bool) -> None:
        self.overrule = overrule
        self.conflicts: list[str] = []

    def value(self, name: str, base: Any, wanted: Any, present: Any) -> Any:
        if wanted in (base, present):
            return present
        if present == base:
            return wanted
        self.conflicts.append(name)
        return wanted if self.overrule else present

    def mapping(
        self, base: Mapping[str, Any], wanted: Mapping[str, Any], present: Mapping[str, Any]
    ) -> dict[str, Any]:
        merged = {
            key: self.value(key, *(side.get(key, _ABSENT) for side in (base, wanted, present)))
            for key in {**present, **wanted}
        }
        return {key: value for key, value in merged.items() if value is not _ABSENT}

    def answers(self, base: TaskState, wanted: TaskState, present: TaskState) -> dict[str, Any]:
        """Aliases belong to their key, so they are not merged across a change of it."""
        sides = (base.accepted, wanted.accepted, present.accepted)
        accepted = _listed(*sides)
        if base.accepted[:1] != wanted.accepted[:1] or not accepted:
            accepted = self.value("reference", *sides)
        if accepted == present.accepted:
            return {}
        if accepted == wanted.accepted:
            return {"expected_output": wanted.expected_output, "references": wanted.references}
        return {"expected_output": accepted[0], "references": accepted}


def _listed(base: Sequence[str], wanted: Sequence[str], present: Sequence[str]) -> tuple[str, ...]:
    if present == base:
        return tuple(wanted)
    kept = (text for text in present if text in wanted or text not in base)
    return (*kept, *(text for text in wanted if text not in base and text not in present))


def some_of(names: Iterable[str], most: int = 20) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - most
    return ", ".join(distinct[:most]) + (f" and {more:,} more" if more > 0 else "")
