from typing import Any

from django.db.models import Q
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts.models import Role, User
from capbench_site.core.errors import UserError
from evaluation.runs.models import Run
from review.api.given import Given, Id, several
from review.api.operations import Call, operation
from review.api.paging import Paged, narrowed, page, page_of
from review.api.shapes import AsIs, person, texts
from review.reviewing.matchups import drawing, preferring, selectors, serving
from review.reviewing.matchups.figures import Standing
from review.reviewing.matchups.models import Matchup


class LeanSerializer(AsIs):
    share = serializers.FloatField(help_text="Of the rulings that picked one answer.")
    low = serializers.FloatField()
    high = serializers.FloatField()
    rulings = serializers.IntegerField()
    leans = serializers.BooleanField(help_text="The interval leaves out a half.")


class WinRateSerializer(AsIs):
    """The candidate's, with ties as half and a 95% interval."""

    win_rate = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()
    judged = serializers.IntegerField(help_text="The finished start of the random order.")
    size = serializers.IntegerField()
    finished = serializers.BooleanField()
    wins = serializers.IntegerField()
    losses = serializers.IntegerField()
    ties = serializers.IntegerField()
    left = LeanSerializer(allow_null=True)
    longer = LeanSerializer(allow_null=True)


class MatchupSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    dataset = serializers.IntegerField(source="dataset_id")
    baseline = serializers.IntegerField(source="first_id", help_text="The older run.")
    candidate = serializers.IntegerField(source="second_id")
    size = serializers.IntegerField()
    frame = serializers.IntegerField(help_text="Tasks that it was drawn from.")
    seed = serializers.IntegerField()
    by = person()
    drawn_at = serializers.DateTimeField()


class MatchupStandingSerializer(MatchupSerializer):
    left = serializers.IntegerField(help_text="Pairs that wait for a preference.")
    preference = WinRateSerializer(allow_null=True)


class MatchupSampleSerializer(serializers.Serializer):
    task_ids = texts(help_text="In the order in which to judge them.")


class SideSerializer(serializers.Serializer):
    response = serializers.CharField()
    contexts = texts()


class PairSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="pair")
    input_text = serializers.CharField(source="task.input_text")
    messages = serializers.ListField(child=serializers.DictField(), source="task.messages")
    choices = texts(source="task.choices")
    task_context = serializers.CharField(source="task.context")
    references = texts(source="task.accepted")
    left = SideSerializer()
    right = SideSerializer()


class NextPairSerializer(serializers.Serializer):
    pair = PairSerializer(allow_null=True)
    left = serializers.IntegerField()


class MadePreferenceSerializer(serializers.Serializer):
    id = serializers.IntegerField()


class PreferenceSerializer(AsIs):
    task_id = serializers.CharField()
    better = serializers.CharField(help_text="A run's name, `tie` or `both_bad`.")
    by = serializers.CharField()
    at = serializers.DateTimeField()
    left = serializers.CharField(allow_null=True, help_text="The run that was shown on the left.")
    note = serializers.CharField()


class MatchupFilters(Paged):
    run = Id(required=False)
    dataset = Id(required=False)


class NewMatchup(Given):
    runs = several(Id(), 2, min_length=2)
    size = Id(max_value=drawing.LARGEST, help_text="How many tasks to draw.")
    seed = Id(min_value=0, required=False, help_text="Default: that of the runs' last matchup.")

    example = {"runs": [1, 2], "size": 100}


class NextPair(Given):
    again = serializers.BooleanField(default=False, help_text="Also those that others ruled on.")


class NewPreference(Given):
    pair = Id()
    choice = serializers.ChoiceField(preferring.CHOICES)

    example = {"pair": 1, "choice": "left"}


def _matchup(pk: int) -> Matchup:
    return get_object_or_404(selectors.all_matchups(), pk=pk)


def show_matchup(user: User, pk: int) -> Matchup:
    matchup: Any = _matchup(pk)
    standing = Standing(matchup)
    matchup.left, matchup.preference = standing.left, standing.figures(matchup.second_id)
    return matchup


def show_made(user: User, pk: int) -> dict[str, int]:
    return {"id": pk}


MADE: dict[str, Any] = {"gives": MadePreferenceSerializer, "status": 201, "shown_by": show_made}


@operation(Role.VIEWER, takes=MatchupFilters, gives=page_of(MatchupSerializer))
def list_matchups(call: Call) -> dict[str, Any]:
    """List every matchup ever drawn."""
    found, run = narrowed(call, selectors.all_matchups(), "dataset"), call.given.get("run")
    return page(call, found.filter(Q(first=run) | Q(second=run)) if run else found)


@operation(
    Role.CURATOR,
    takes=NewMatchup,
    gives=MatchupStandingSerializer,
    status=201,
    shown_by=show_matchup,
)
def draw_matchup(call: Call) -> int:
    """Draw a random sample of two runs' answers, for people to compare side by side."""
    given, found = call.given, Run.ready.in_bulk(call.given["runs"])
    if missing := set(given["runs"]) - set(found):
        raise UserError(f"There is no run {min(missing)}.")
    runs = [found[pk] for pk in given["runs"]]
    return drawing.draw_matchup(
        runs=runs, size=given["size"], seed=given.get("seed"), by=call.user
    ).pk


@operation(Role.VIEWER, gives=MatchupStandingSerializer)
def get_matchup(call: Call, pk: int) -> Matchup:
    """Read a matchup, with its win rate."""
    return show_matchup(call.user, pk)


@operation(Role.CURATOR, gives=MatchupSampleSerializer)
def get_matchup_sample(call: Call, pk: int) -> dict[str, Any]:
    """The tasks that a matchup drew."""
    return {"task_ids": drawing.task_ids_of(_matchup(pk))}


@operation(Role.REVIEWER, takes=NextPair, gives=NextPairSerializer)
def next_pair(call: Call, pk: int) -> dict[str, Any]:
    """Take the next pair of answers, blind and on random sides."""
    left = serving.waiting(_matchup(pk), call.user if call.given["again"] else None)
    return {"pair": serving.next_of(left, call.user), "left": len(left)}


@operation(Role.CURATOR, takes=Paged, gives=page_of(PreferenceSerializer))
def list_preferences(call: Call, pk: int) -> dict[str, Any]:
    """List each person's standing preference on each pair."""
    found = page(call, selectors.preferences_of(matchup := _matchup(pk)))
    return {**found, "results": [selectors.row_of(matchup, one) for one in found["results"]]}


@operation(Role.REVIEWER, takes=NewPreference, **MADE)
def prefer(call: Call, pk: int) -> int:
    """Say which side of a pair that you were shown is better."""
    pair, choice = call.given["pair"], call.given["choice"]
    return preferring.prefer(matchup=_matchup(pk), pair_pk=pair, choice=choice, by=call.user).pk


@operation(Role.REVIEWER, **MADE)
def undo_preference(call: Call, pk: int, number: int) -> int:
    """Undo a preference of your own."""
    return preferring.undo(matchup=_matchup(pk), preference_pk=number, by=call.user).pk
