from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.core.names import LONGEST_NAME
from datasets.browsing.lookup import dataset_or_404
from evaluation.llm.forms import MOST_CASES
from evaluation.llm.prompts import LONGEST_RUBRIC
from evaluation.llm.questions import Asking
from evaluation.llm.runner import MOST_CONCURRENT
from evaluation.runs.lookup import run_or_404
from evaluation.runs.models import Run
from review.api.given import LARGEST_NUMBER, Amount, Given, Id, Text, several
from review.api.operations import Call, operation
from review.api.resources.jobs import STARTS_A_JOB
from review.api.shapes import AsIs, CountSerializer, figure, show_count
from review.ledger.policies.judges import policy_of
from review.ledger.policies.models import Policy
from review.ledger.verdicts.models import Verdict
from review.reviewing.judge.aspects import check_aspects
from review.reviewing.judge.cases import Judging, Plan, plan, waiting
from review.reviewing.judge.checks import check_of
from review.reviewing.judge.drawing import MOST_AT_ONCE, draw_more
from review.reviewing.judge.examples import add_examples
from review.reviewing.judge.jobs import start_judging, start_pairs
from review.reviewing.judge.models import Judge, Prompt
from review.reviewing.judge.pair_figures import judges_of
from review.reviewing.judge.pairs import plan_pairs
from review.reviewing.judge.policies import set_policy
from review.reviewing.judge.prompts import MOST_EXAMPLES, prompt_for, set_rubric
from review.reviewing.matchups.figures import Standing
from review.reviewing.matchups.selectors import all_matchups


class AskingOrder(Given):
    model = Text(LONGEST_NAME)
    endpoint = Text(LONGEST_NAME, required=False, help_text="Its name. Default: OPENAI_BASE_URL.")
    limit = Id(max_value=MOST_CASES, default=100, help_text="The most cases to ask about.")
    token_limit = Id(max_value=LARGEST_NUMBER, required=False)
    max_tokens = Id(max_value=LARGEST_NUMBER, required=False, help_text="Of one reply.")
    concurrency = Id(max_value=MOST_CONCURRENT, required=False)
    retry_failures = serializers.BooleanField(default=False)

    example = {"model": "my-judge", "limit": 200}


class JudgeOrder(AskingOrder):
    prompt = Id(max_value=LARGEST_NUMBER, required=False, help_text="Default: the one in use.")
    all = serializers.BooleanField(default=False, help_text="Unflagged results too.")


class JudgeCostSerializer(AsIs):
    cases = serializers.IntegerField()
    requests = serializers.IntegerField(help_text="The other cases have a reply already.")
    tokens = serializers.IntegerField(help_text="An estimate.")


class CheckedJudgeSerializer(AsIs):
    """From people's blind checks, on the run's whole dataset."""

    id = serializers.IntegerField()
    model = serializers.CharField()
    prompt = serializers.IntegerField()
    compared = serializers.IntegerField()
    waiting = serializers.IntegerField()
    agreement = figure()
    at_least = serializers.FloatField(help_text="A bound that holds however often it is read.")
    verified = serializers.BooleanField()
    to_draw = serializers.IntegerField(allow_null=True, help_text="The least that it still needs.")
    aspects = serializers.DictField(help_text="Its marks against people's, by aspect.")


class JudgePolicySerializer(AsIs):
    stand = serializers.ChoiceField(Policy.Stand.values, help_text="When rulings stand.")
    least_confidence = serializers.FloatField()
    check_share = serializers.FloatField()
    judges = CheckedJudgeSerializer(many=True)


class NewJudgePolicy(Given):
    stand = serializers.ChoiceField(Policy.Stand.values, required=False)
    least_confidence = Amount(required=False)
    check_share = Amount(required=False, help_text="Of new rulings, which go to people blind.")

    example = {"stand": "verified"}


class RubricSerializer(serializers.Serializer):
    prompt = serializers.IntegerField(source="number")
    rubric = serializers.CharField()
    dataset = serializers.IntegerField(
        source="dataset_id", allow_null=True, help_text="Null: it is the server's."
    )


class NewRubric(Given):
    rubric = Text(LONGEST_RUBRIC, required=False)

    example = {"rubric": "- A surname is enough."}


class MoreChecks(Given):
    judge = Id()
    count = Id(max_value=MOST_AT_ONCE)

    example = {"judge": 1, "count": 20}


class NewExamples(Given):
    results = several(Id(), MOST_EXAMPLES, help_text="That people have decided.")

    example = {"results": [1]}


class PairJudgeSerializer(AsIs):
    """As `judge_matchup` prints it. The win rate is the newer run's."""

    model = serializers.CharField()
    win_rate = figure()
    low = figure()
    high = figure()
    judged = serializers.IntegerField()
    failures = serializers.IntegerField()
    orders_differ = serializers.IntegerField()
    people = serializers.DictField(allow_null=True, help_text="How often it agrees with them.")


class PairJudgesSerializer(AsIs):
    judges = PairJudgeSerializer(many=True)


def _plan(call: Call, run: Run) -> Plan:
    given = dict(call.given)
    number, everything = given.pop("prompt", None), given.pop("all")
    judging = Judging.of(Asking(**given), run.dataset, number)
    return plan(judging, waiting(judging, run, everything=everything))


def _policy(run: Run) -> dict[str, Any]:
    asked = Judge.objects.filter(pk__in=run.judgements.filter(trial=False).values("judge"))
    policy = policy_of(run)
    judges = [
        {
            "id": one.pk,
            "model": one.model,
            "prompt": one.prompt.number,
            **check_of(one, run.dataset_id).as_json(),
            "aspects": check_aspects(one.judgements.all(), run.dataset_id),
        }
        for one in asked.select_related("prompt").order_by("pk")
    ]
    return {name: getattr(policy, name) for name in NewJudgePolicy().get_fields()} | {
        "judges": judges
    }


@operation(Role.CURATOR, takes=JudgeOrder, **STARTS_A_JOB)
def start_judge(call: Call, pk: int) -> int:
    """Ask an LLM judge about a run's flagged and open results, the most doubtful first.

    It goes on from where it left off, and skips what people have decided.
    """
    planned = _plan(call, run := run_or_404(pk))
    planned.judging.asking.check_endpoint()
    return start_judging([planned], title=f"Judging {run.name}", run_pk=pk, by=call.user).pk


@operation(Role.CURATOR, takes=JudgeOrder, gives=JudgeCostSerializer)
def price_judge(call: Call, pk: int) -> dict[str, Any]:
    """What asking a judge would cost, without asking."""
    return _plan(call, run_or_404(pk)).estimate.as_json()


@operation(Role.VIEWER, gives=JudgePolicySerializer)
def get_judge_policy(call: Call, pk: int) -> dict[str, Any]:
    """When a judge's rulings stand for a run, and how its judges fare against people."""
    return _policy(run_or_404(pk))


@operation(Role.CURATOR, takes=NewJudgePolicy, gives=JudgePolicySerializer)
def set_judge_policy(call: Call, pk: int) -> dict[str, Any]:
    """Set when a judge's rulings stand for a run."""
    set_policy(run=(run := run_or_404(pk)), **call.given, by=call.user)
    return _policy(run)


@operation(Role.VIEWER, gives=RubricSerializer)
def get_rubric(call: Call, pk: int) -> Prompt:
    """The rubric that judges of a dataset follow."""
    return prompt_for(dataset_or_404(pk))


@operation(Role.CURATOR, takes=NewRubric, gives=RubricSerializer)
def change_rubric(call: Call, pk: int) -> Prompt:
    """Give a dataset its own rubric, as a new prompt version."""
    if "rubric" not in call.given:
        return prompt_for(dataset_or_404(pk))
    return set_rubric(rubric=call.given["rubric"], dataset=dataset_or_404(pk), by=call.user)


@operation(Role.CURATOR, takes=NewExamples, gives=RubricSerializer)
def add_rubric_examples(call: Call, pk: int) -> Prompt:
    """Show these cases to a dataset's judges, with people's decisions, as a new prompt version."""
    dataset, wanted = dataset_or_404(pk), call.given["results"]
    found = Verdict.objects.filter(run__dataset=dataset).in_bulk(wanted)
    if missing := set(wanted) - set(found):
        raise UserError(f"{dataset.name} has no result {min(missing)}.")
    return add_examples(dataset=dataset, verdicts=[found[one] for one in wanted], by=call.user)


@operation(Role.CURATOR, takes=MoreChecks, gives=CountSerializer, shown_by=show_count)
def draw_checks(call: Call, pk: int) -> int:
    """Put more of a judge's rulings before people, blind."""
    judge = get_object_or_404(Judge, pk=call.given["judge"])
    return draw_more(run=run_or_404(pk), judge=judge, count=call.given["count"], by=call.user)


@operation(Role.CURATOR, takes=AskingOrder, **STARTS_A_JOB)
def start_matchup_judge(call: Call, pk: int) -> int:
    """Ask an LLM which answer of each pair is better, in both orders."""
    matchup, asking = get_object_or_404(all_matchups(), pk=pk), Asking(**call.given)
    asking.check_endpoint()
    _, pair_pks = plan_pairs(matchup, asking)
    return start_pairs(matchup=matchup, asking=asking, pair_pks=pair_pks, by=call.user).pk


@operation(Role.VIEWER, gives=PairJudgesSerializer)
def get_matchup_judges(call: Call, pk: int) -> dict[str, Any]:
    """What judges make of a matchup, and how they fare against people."""
    matchup = get_object_or_404(all_matchups(), pk=pk)
    judges = judges_of(Standing(matchup)).values()
    return {"judges": [one.figures(matchup.second_id) for one in judges]}
