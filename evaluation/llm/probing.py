"""Trying an endpoint's key, and a model's name, by its list of models. That costs nothing."""

from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from capbench_site.core.errors import UserError
from evaluation.llm.faults import Fault, Kind, blames_the_key
from evaluation.llm.models import Endpoint
from evaluation.llm.transport import Transport

TIMEOUT = 8.0
MODELS_SHOWN = 8


@dataclass(frozen=True)
class Probe:
    level: Literal["success", "warning", "error"]
    message: str


def probe(endpoint: Endpoint, model: str = "") -> Probe:
    try:
        transport = Transport(endpoint, TIMEOUT)
    except UserError as error:
        return Probe("error", str(error))
    try:
        models = transport.models()
    finally:
        transport.close()
    if isinstance(models, Fault):
        return _without_a_list(endpoint, models)
    if model in models:
        return Probe("success", f"The endpoint takes the key, and lists {model}.")
    named = get_close_matches(model, models) or models[:MODELS_SHOWN]
    listed = ", ".join(named) + (" and others" if len(named) < len(models) else "") or "no model"
    if model:  # some servers answer to any name
        return Probe("warning", f"The endpoint does not list {model}. It lists {listed}.")
    return Probe("success", f"{endpoint} takes the key, and lists {listed}.")


def _without_a_list(endpoint: Endpoint, fault: Fault) -> Probe:
    if fault.kind == Kind.UNREACHABLE:
        return Probe("error", f"{endpoint.base_url} cannot be reached ({fault.message}).")
    if blames_the_key(fault):
        return Probe("error", f"Cannot use {endpoint.base_url}: {fault.message}.")
    return Probe(
        "warning",
        f"{endpoint.base_url} gives no list of models, so only the first call can tell whether "
        "the address, the key and the model are right.",
    )
