from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts.models import Role, User
from datasets.browsing.lookup import dataset_or_404
from review.api.given import LARGEST_NUMBER, Given, Id, Object, several
from review.api.operations import Call, operation
from review.api.shapes import AsIs
from review.ledger.marks.recording import mark_alone
from review.ledger.marks.standing import marks_for
from review.ledger.scorecards.aspects import MOST_ASPECTS
from review.ledger.scorecards.cards import Card, card_of, set_scorecard
from review.ledger.verdicts.models import Verdict
from review.reviewing.cases.handles import is_handle, result_pk_of

ASPECT = "`name`, `question`, `kind`, and optionally `values`, `required` and `when`."


class ScorecardSerializer(AsIs):
    version = serializers.IntegerField(help_text="0 for the default, which only asks for reasons.")
    aspects = serializers.ListField(child=serializers.DictField(), help_text=ASPECT)


class WhichVersion(Given):
    version = Id(required=False, min_value=0, max_value=LARGEST_NUMBER)


class NewScorecard(Given):
    aspects = several(Object(), MOST_ASPECTS, min_length=0, help_text=ASPECT)
    seen = Id(required=False, min_value=0, help_text="Refuse if this is not the newest version.")

    example = {"aspects": [{"name": "tone", "question": "Is it polite?", "kind": "yes_no"}]}


class MarksSerializer(AsIs):
    marks = serializers.ListField(
        child=serializers.DictField(),
        help_text="`aspect`, `value`, `by`, `judge`, `at`, `scorecard` (version) and `question`.",
    )


class NewMarks(Given):
    marks = Object(help_text="A value for each aspect that is marked. Null clears one.")

    example = {"marks": {}}


def _shown(card: Card) -> dict[str, Any]:
    return {"version": card.version, "aspects": card.to_json()}


@operation(Role.VIEWER, takes=WhichVersion, gives=ScorecardSerializer)
def get_scorecard(call: Call, pk: int) -> dict[str, Any]:
    """Read a dataset's own questions about an answer."""
    return _shown(card_of(dataset_or_404(pk).pk, call.given.get("version")))


@operation(Role.CURATOR, takes=NewScorecard, gives=ScorecardSerializer)
def change_scorecard(call: Call, pk: int) -> dict[str, Any]:
    """Set a dataset's scorecard. If anything differs, that makes a new version."""
    return _shown(set_scorecard(dataset=dataset_or_404(pk), by=call.user, **call.given))


def _verdict(user: User, number: int) -> Verdict:
    """Below curator a blind case goes only by its handle, since its id would name its model."""
    verdicts = Verdict.objects.filter(run__scoring__isnull=False).select_related("result", "run")
    if not (user.is_curator or is_handle(number)):
        verdicts = verdicts.filter(blind=False)
    return get_object_or_404(verdicts, pk=result_pk_of(number))


@operation(Role.VIEWER, gives=MarksSerializer)
def list_marks(call: Call, pk: int) -> dict[str, Any]:
    """List the marks that stand for a result.

    Below curator, other people's are left out while its case is blind or waits for reviews.
    """
    return {"marks": marks_for(call.user, _verdict(call.user, pk))}


@operation(Role.REVIEWER, takes=NewMarks, gives=MarksSerializer)
def mark_result(call: Call, pk: int) -> dict[str, Any]:
    """Mark a result without deciding it. To do both at once, send `marks` with the decision."""
    verdict = _verdict(call.user, pk)
    mark_alone(verdict=verdict, given=call.given["marks"], by=call.user)
    return {"marks": marks_for(call.user, verdict)}
