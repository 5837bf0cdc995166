from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts.models import Role, User
from capbench_site.core.errors import UserError
from datasets.reading.limits import MAX_LABEL_CHARS
from evaluation.runs.lookup import run_or_404
from evaluation.runs.models import Result
from evaluation.scoring import FLAGS
from review.api.errors import Conflict
from review.api.given import Text
from review.api.operations import Call, operation
from review.api.paging import Paged, next_address, page_of
from review.api.resources.tasks import InputRow, Sliced
from review.api.shapes import AsIs, figure, texts
from review.ledger.deciding.visibility import decisions_for
from review.ledger.decisions.models import Decision, Ruling
from review.ledger.exports.rows import decision_fields, rows_of
from review.ledger.search.finding import search
from review.ledger.slices.selectors import Unprepared, slice_in
from review.ledger.verdicts.models import Queue, Source, Value, Verdict
from review.ledger.verdicts.selectors import Filters, verdicts_for, verdicts_of
from review.reporting.results.bands import Band
from review.reporting.results.explanation import visible_marks
from review.reviewing.cases.handles import result_pk_of
from review.reviewing.queue.sightings import note_sighting


class RulingSerializer(AsIs):
    decision = serializers.ChoiceField(Ruling.values)
    by = serializers.CharField()
    at = serializers.DateTimeField()
    kind = serializers.ChoiceField(Decision.Kind.values)
    note = serializers.CharField()
    superseded = serializers.BooleanField()


class ResultSerializer(InputRow):
    """A row as `export` writes it, with ids."""

    id = serializers.IntegerField()
    run = serializers.IntegerField()
    task = serializers.IntegerField()
    response = serializers.CharField(allow_null=True)
    contexts = texts(required=False, help_text="The passages retrieved for it.")
    status = serializers.ChoiceField(Result.Status.values)
    profile = serializers.CharField()
    score = figure()
    passed = serializers.BooleanField(allow_null=True)
    p_correct = figure()
    metrics = serializers.DictField()
    option = serializers.CharField(allow_null=True)
    flags = texts()
    priority = serializers.FloatField()
    verdict = serializers.ChoiceField(Value.values)
    verdict_source = serializers.ChoiceField(Source.values)
    critical = serializers.BooleanField()
    queue = serializers.ChoiceField(Queue.values)
    decisions = RulingSerializer(many=True, help_text="Those that this role may see.")
    marks = serializers.ListField(child=serializers.DictField(), help_text="Likewise.")
    reused_from = serializers.DictField(allow_null=True)
    explanation = serializers.DictField(help_text="Why it has this score and these flags.")


class ByScore(Sliced):
    verdict = serializers.ChoiceField(Value.values, required=False)
    verdict_source = serializers.ChoiceField(Source.values, required=False)
    flag = serializers.ChoiceField(["any", "none", *FLAGS], required=False)
    passed = serializers.BooleanField(required=False)
    doubtful = serializers.BooleanField(required=False)
    profile = Text(60, required=False)
    column = Text(200, required=False, help_text="With `value`: one slice of a run, by any column.")
    value = Text(MAX_LABEL_CHARS, required=False, help_text="As the summary's slices name it.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if ("column" in given) != ("value" in given):
            raise UserError("A slice needs both `column` and `value`.")
        return given


class ResultFilters(Paged, ByScore):
    task_id = Text(MAX_LABEL_CHARS, required=False)
    q = Text(500, required=False, help_text="Words of its id, question, reference or answer.")
    queue = serializers.ChoiceField(Queue.values, required=False)
    critical = serializers.BooleanField(required=False)
    metric = Text(200, required=False, help_text="What `low` and `high` bound, if not the score.")
    low = serializers.FloatField(required=False, help_text="The least value.")
    high = serializers.FloatField(
        required=False,
        help_text="Values are below this. 1 includes 1, as an imported metric's does.",
    )


@contextmanager
def once_prepared() -> Iterator[None]:
    """A large run's column or metric is indexed by a job, the first time that it is asked for."""
    try:
        yield
    except Unprepared as error:
        raise Conflict(str(error), retry_after=5) from None


def as_in_an_address(given: Mapping[str, Any]) -> dict[str, Any]:
    """The pages spell a truth as yes or no."""
    return {
        name: ("yes" if value else "no") if isinstance(value, bool) else value
        for name, value in given.items()
    }


def _rows(user: User, result_pks: Sequence[int]) -> list[dict[str, Any]]:
    found = verdicts_for(user).select_related("result", "task", "score").in_bulk(result_pks)
    verdicts = [found[pk] for pk in result_pks if pk in found]
    decisions = _decisions(user, verdicts)
    origins = decisions_for(user).filter(pk__in=[v.origin_id for v in verdicts if v.origin_id])
    open_origins = set(origins.values_list("pk", flat=True))
    return [
        {
            "id": verdict.pk,
            "run": verdict.run_id,
            "task": verdict.task_id,
            **row,
            "decisions": decisions[verdict.pk],
            "reused_from": row["reused_from"] if verdict.origin_id in open_origins else None,
            "marks": visible_marks(row.get("marks", []), verdict, user),
            "queue": verdict.queue,
            "explanation": verdict.score.explanation,
        }
        for verdict, row in zip(verdicts, rows_of(verdicts), strict=True)
    ]


def _decisions(user: User, verdicts: Sequence[Verdict]) -> dict[int, list[dict[str, Any]]]:
    """An export's row has every decision, which would spoil an independent review."""
    seen = decisions_for(user).filter(result__in=[verdict.pk for verdict in verdicts])
    made = list(seen.select_related("by").order_by("pk"))
    superseded = {decision.supersedes_id for decision in made}
    by_result: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for decision in made:
        fields = decision_fields(decision, superseded=decision.pk in superseded)
        by_result[decision.result_id].append({"id": decision.pk, **fields})
    return by_result


@operation(Role.VIEWER, takes=ResultFilters, gives=page_of(ResultSerializer))
def list_results(call: Call, pk: int) -> dict[str, Any]:
    """List a run's results, in input order.

    Below curator, undecided blind cases are left out.
    """
    run, given = run_or_404(pk), call.given
    verdicts, _ = verdicts_of(run, Filters.of(as_in_an_address(given)), call.user)
    if "task_id" in given:
        task = run.dataset.tasks.filter(task_id=given["task_id"]).first()
        answers = run.results.filter(task=task).values_list("pk", flat=True)
        verdicts = verdicts.filter(pk__in=list(answers))
    with once_prepared():
        band, part = Band.of(run, given), slice_in(run, given)
    verdicts = part.narrow(verdicts) if part else verdicts
    verdicts = band.narrow(search(verdicts, run, given.get("q", "").strip()))
    # Keys first: sorting then touches no text.
    later = verdicts.filter(position__gt=given.get("after", -1)).order_by("position")
    keys = dict(later.values_list("position", "pk")[: given["limit"] + 1])
    rows = _rows(call.user, list(keys.values())[: given["limit"]])
    return {"results": rows, "next": next_address(call, list(keys))}


@operation(Role.VIEWER, gives=ResultSerializer)
def get_result(call: Call, pk: int) -> dict[str, Any]:
    """Read a result, by its id or by the handle that it had as a blind case."""
    verdict = get_object_or_404(verdicts_for(call.user), pk=result_pk_of(pk))
    note_sighting(verdict, by=call.user)
    return _rows(call.user, [verdict.pk])[0]
