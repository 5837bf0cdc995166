"""The fields that a column can fill, and the names that people give those columns."""

from dataclasses import dataclass

from .rows import Purpose


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    aliases: str = ""  # other column names, the likeliest first

    @property
    def column_names(self) -> list[str]:
        return [self.name, *self.aliases.split()]


FIELDS = (
    Field("task_id", "Task id", "question_id id qid uid"),
    Field("input_text", "Question", "question input prompt"),
    Field("expected_output", "Reference or key", "answer ground_truth reference target"),
    Field("references", "All accepted references", "answers"),
    Field("incorrect_references", "Incorrect references"),
    Field("choices", "Options", "options"),
    Field("facts", "Facts"),
    Field("context", "Context"),
    Field("category", "Category"),
    Field("subcategory", "Subcategory", "subject"),
    Field("capability", "Capability"),
    Field("metadata", "Metadata"),
    Field("response", "Response", "prediction model_output"),
    Field("decision", "Decision", "verdict"),
    Field("note", "Note"),
    Field("critical", "Critical"),
)

_OF_DECISIONS = ("decision", "note", "critical")


def fields_for(purpose: Purpose) -> tuple[Field, ...]:
    """The fields that a file read for this purpose can fill."""
    if purpose is Purpose.DECISIONS:
        return tuple(f for f in FIELDS if f.name in ("task_id", *_OF_DECISIONS))
    return tuple(f for f in FIELDS if f.name not in _OF_DECISIONS)
