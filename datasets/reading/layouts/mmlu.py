"""MMLU's files keep the subject in their name, and count their options from 0."""

import re

from ..fields import bare, column_for, is_export
from ..tables import Record, Records, Table

SUBJECTS = frozenset(
    """
    abstract_algebra anatomy astronomy business_ethics clinical_knowledge college_biology
    college_chemistry college_computer_science college_mathematics college_medicine
    college_physics computer_security conceptual_physics econometrics electrical_engineering
    elementary_mathematics formal_logic global_facts high_school_biology high_school_chemistry
    high_school_computer_science high_school_european_history high_school_geography
    high_school_government_and_politics high_school_macroeconomics high_school_mathematics
    high_school_microeconomics high_school_physics high_school_psychology high_school_statistics
    high_school_us_history high_school_world_history human_aging human_sexuality
    international_law jurisprudence logical_fallacies machine_learning management marketing
    medical_genetics miscellaneous moral_disputes moral_scenarios nutrition philosophy prehistory
    professional_accounting professional_law professional_medicine professional_psychology
    public_relations security_studies sociology us_foreign_policy virology world_religions
    """.split()
)

_FILE_NAME = re.compile(
    r"(?:mmlu[_-])?([a-z_]+?)(?:[_-](?:test|dev|val|validation))?(?: ?\(\d+\))?\..*"
)


def apply(table: Table, head: list[Record]) -> None:
    columns = table.columns or list(head[0] if head else ())
    names = set(map(bare, columns))
    if is_export(columns) or not {"question", "answer"} <= names:
        return
    if "choice0" in names or {"choices", "subject"} <= names or {"choices", "errortype"} <= names:
        table.key_base = 0
    if {"errortype", "correctanswer"} <= names:  # MMLU-Redux: that column is an annotator's remark
        table.mapping["expected_output"] = next(c for c in columns if bare(c) == "answer")
    named = _FILE_NAME.fullmatch(re.split(r"[/\\]", table.name)[-1].lower())
    has_options = names & {"choices", "choice0", "a"}
    if named and named[1] in SUBJECTS and has_options and not column_for("subcategory", columns):
        _add_subject(table, named[1])


def _add_subject(table: Table, subject: str) -> None:
    source = table.records

    def records() -> Records:
        for row, record in source():
            yield row, record | {"subcategory": subject} if isinstance(record, dict) else record

    table.records = records
    table.notes.add(f"The subcategory {subject!r} was taken from the file's name")
