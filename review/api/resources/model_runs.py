from typing import Any

from rest_framework import serializers

from capbench_site.accounts.models import Role
from capbench_site.core.names import LONGEST_NAME
from datasets.browsing.lookup import dataset_or_404
from datasets.sampling.plans import Sampling
from evaluation.asking.candidates import DEFAULT_PARAMETERS, LONGEST_PROMPT, Candidate
from evaluation.asking.forms import STRATEGIES
from evaluation.asking.preflight import MOST_SAMPLES, Preflight, preflights, scope_of
from evaluation.asking.running import start_runs
from evaluation.llm.endpoints import find_endpoint
from evaluation.llm.keys import key_of
from evaluation.llm.models import DEFAULT_ENDPOINT
from evaluation.llm.runner import MOST_CONCURRENT
from evaluation.scores.scorers import new_config
from review.api.given import LARGEST_NUMBER, Id, Object, Text
from review.api.operations import Call, operation
from review.api.resources.jobs import STARTS_A_JOB
from review.api.resources.runs import Scored
from review.api.shapes import AsIs


class ModelOrder(Scored):
    name = Text(LONGEST_NAME, help_text="Of the run. The same order again resumes it.")
    model = Text(LONGEST_NAME)
    endpoint = Text(LONGEST_NAME, default=DEFAULT_ENDPOINT, help_text="Its name.")
    system = Text(LONGEST_PROMPT, default="")
    template = Text(LONGEST_PROMPT, default="", help_text="With {question}.")
    parameters = Object(required=False, help_text="Default: temperature 0, or none for samples.")
    size = Id(max_value=LARGEST_NUMBER, required=False, help_text="Default: every task.")
    seed = Id(min_value=0, max_value=LARGEST_NUMBER, default=0)
    strategy = serializers.ChoiceField([name for name, _ in STRATEGIES], default="auto")
    samples = Id(max_value=MOST_SAMPLES, default=1, help_text="Several make a group of runs.")
    concurrency = Id(max_value=MOST_CONCURRENT, required=False)

    example = {"name": "march", "model": "my-model", "size": 500}


class ModelCostSerializer(AsIs):
    calls = serializers.IntegerField()
    kept = serializers.IntegerField(help_text="Answers that it has already.")
    estimated_prompt_tokens = serializers.IntegerField()
    most_completion_tokens = serializers.IntegerField(allow_null=True)
    fingerprint = serializers.CharField()
    example = serializers.ListField(child=serializers.DictField(), help_text="The first prompt.")


def _checks(given: dict[str, Any], pk: int) -> list[Preflight]:
    defaults = DEFAULT_PARAMETERS if given["samples"] == 1 else {}
    words = {name: given[name] for name in ("model", "endpoint", "system", "template")}
    return preflights(
        dataset=dataset_or_404(pk),
        name=given["name"],
        candidate=Candidate(**words, parameters=defaults | given.get("parameters", {})),
        sampling=Sampling(given.get("size"), given["seed"], given["strategy"]),
        samples=given["samples"],
    )


@operation(Role.CURATOR, takes=ModelOrder, **STARTS_A_JOB)
def start_model_run(call: Call, pk: int) -> int:
    """Ask a model a dataset's tasks, and score its answers.

    The job's `outcome.runs` are their ids.
    """
    checks = _checks(call.given, pk)
    key_of(find_endpoint(call.given["endpoint"]))
    config = new_config(**{name: call.given.get(name) for name in Scored().get_fields()})
    concurrency = call.given.get("concurrency")
    return start_runs(checks=checks, config=config, concurrency=concurrency, by=call.user).pk


@operation(Role.CURATOR, takes=ModelOrder, gives=ModelCostSerializer)
def price_model_run(call: Call, pk: int) -> dict[str, Any]:
    """What asking a model would cost, without asking."""
    return scope_of(_checks(call.given, pk))
