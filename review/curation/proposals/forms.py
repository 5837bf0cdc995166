"""The inbox's forms. Its editor rewords a proposal, or turns it into another kind."""

from collections.abc import Mapping
from typing import Any

from django import forms

from capbench_site.core.errors import UserError
from datasets.browsing.forms import Keys
from datasets.tasks.state import QualityFlag, TaskState
from review.curation.proposals.from_decisions import short_answer
from review.curation.proposals.models import Proposal
from review.curation.proposals.settling import ACTIONS
from review.curation.proposals.values import TASK_KINDS, TEXT_KINDS, exclusion
from review.ledger.verdicts.models import Verdict

Kind = Proposal.Kind
LABELS = {
    Kind.CORRECT_KEY: "Correct the key",
    Kind.ACCEPT_ANSWER: "Accept an answer",
    Kind.KNOWN_WRONG: "Record a known wrong answer",
    Kind.ADD_FACT_VARIANT: "Add a fact variant",
    "exclude": "Exclude the task",
    QualityFlag.AMBIGUOUS: "Mark as ambiguous",
    QualityFlag.TIME_SENSITIVE: "Mark as time-sensitive",
    Kind.REPLACE_TASK: "Replace the task",
}


class SettleForm(forms.Form):
    action = forms.ChoiceField(choices={name: name for name in (*ACTIONS, "approve_safe")})
    id = Keys(required=False)
    stamps = forms.CharField(required=False)  # of the proposals as they were shown


class ApproveAllForm(forms.Form):
    last = forms.IntegerField(min_value=0, max_value=2**62)
    total = forms.IntegerField(min_value=0)


class GatherForm(forms.Form):
    source = forms.ChoiceField(choices={name: name for name in ("lint", "suspects")})


class EditorForm(forms.Form):
    """Which fields count depends on the kind."""

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        names = "kind text fact reason restore question choices answer context facts".split()
        self.fields = {name: forms.CharField(required=False) for name in names}


def editor_of(proposal: Proposal, task: TaskState | None) -> dict[str, Any]:
    """What its fields start with, for every kind that the proposal could become."""
    value, kinds = proposal.value, {str(name): label for name, label in LABELS.items()}
    row = value if proposal.kind in TASK_KINDS or task is None else task.as_row()
    chosen = str(proposal.kind)
    if task and task.is_open:
        kinds[Kind.ACCEPT_ANSWER] = "Make it the reference"
    if task is None:
        kinds = {chosen: "Add a task"}
    elif proposal.kind == Kind.SET_FLAG:
        chosen = value["flag"] if value["flag"] in kinds else "exclude"
    elif proposal.kind == Kind.EDIT and "facts" in value:
        kinds = {chosen: "Set the facts", **kinds}
    if task and not task.facts and proposal.kind != Kind.ADD_FACT_VARIANT:
        del kinds[Kind.ADD_FACT_VARIANT]
    reasons = (evidence.reason for evidence in proposal.evidence.all())
    return {
        "kinds": kinds,
        "kind": chosen,
        "text": value["text"] if proposal.kind in TEXT_KINDS else _answer_given(proposal, task),
        "fact": value.get("fact", 0),
        "fact_parts": task.facts.split("<AND>") if task and task.facts else [],
        "reason": value.get("reason") or next(filter(None, reasons), ""),
        "question": row["input_text"],
        "choices": "\n".join(" ".join(option.split()) for option in row["choices"]),
        "answer": row["expected_output"],
        "context": row["context"],
        "facts": value["facts"] if chosen == Kind.EDIT and "facts" in value else row["facts"],
    }


def _answer_given(proposal: Proposal, task: TaskState | None) -> str:
    """The answer that made someone doubt the task is the likeliest new key."""
    result = next((e.result for e in proposal.evidence.all() if e.result), None)
    if result is None or task is None:
        return ""
    if not task.choices:
        return short_answer(result.response)
    return (
        Verdict.objects.filter(pk=result.pk).values_list("score__option", flat=True).first() or ""
    )


def amendment_from(proposal: Proposal, form: Mapping[str, str]) -> tuple[str, Mapping[str, Any]]:
    def field(name: str) -> str:
        return form[name].replace("\r\n", "\n")

    kind = field("kind")
    if form.get("restore"):
        first = proposal.original or {"kind": proposal.kind, "value": proposal.value}
        return first["kind"], first["value"]
    if kind in TEXT_KINDS:
        return kind, {"text": field("text"), "fact": field("fact")}
    if kind == "exclude":
        return Kind.SET_FLAG, exclusion(field("reason"))
    if kind in list(QualityFlag):
        return Kind.SET_FLAG, {"flag": kind, "reason": field("reason")}
    if kind == proposal.kind == Kind.EDIT:
        return kind, {**proposal.value, "facts": field("facts")}
    if kind not in TASK_KINDS:
        raise UserError("Choose what the proposal should do.")
    if not field("question") or not (field("answer") or field("facts")):
        raise UserError("The new task needs a question and an answer.")
    row = {
        "input_text": field("question"),
        "choices": [line.strip() for line in field("choices").splitlines() if line.strip()],
        "expected_output": field("answer"),
        "context": field("context"),
        "facts": field("facts"),
    }
    return kind, {**_kept(proposal, row), **row}


def _kept(proposal: Proposal, row: Mapping[str, Any]) -> dict[str, Any]:
    """What the editor does not show stays, such as which model drafted the task."""
    if proposal.kind not in TASK_KINDS:
        return {}
    old = dict(proposal.value)
    if (old["input_text"], old["choices"]) != (row["input_text"], row["choices"]):
        del old["task_id"]
    if (old["expected_output"], old["choices"]) != (row["expected_output"], row["choices"]):
        del old["references"], old["incorrect_references"]
    return old
