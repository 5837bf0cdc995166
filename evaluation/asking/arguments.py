"""The options that describe a candidate on the command line."""

import json
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from evaluation.asking.candidates import DEFAULT_PARAMETERS, Candidate, find_candidate


def add_candidate_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("candidate").add_argument
    add("--model", metavar="M", help="the model's name at its endpoint")
    add("--endpoint", metavar="NAME", help="default: OPENAI_BASE_URL, with OPENAI_API_KEY")
    add("--system", metavar="TEXT", help="a system prompt, or @FILE")
    add("--template", metavar="TEXT", help="with {question}, {choices} and {context}; or @FILE")
    add("--temperature", type=float, help="default: 0; with --samples, the endpoint's")
    add("--samples", type=int, default=1, metavar="N", help="ask each task N times, for pass@k")
    add("--max-tokens", type=int, metavar="N", help="default: the endpoint's own limit")
    add("--param", action="append", metavar="NAME=JSON", help="any other; null takes one away")
    add("--function", metavar="FILE.py:NAME", help="call this in place of an endpoint")
    add("--candidate", metavar="NAME", help="start from a saved candidate")
    add("--save-candidate", metavar="NAME", help="keep these settings under a name")


def candidate_from(options: Mapping[str, Any]) -> Candidate:
    settings = find_candidate(options["candidate"]).as_json() if options["candidate"] else {}
    given = {name: options[name] for name in ("model", "endpoint", "function")}
    given |= {name: _text(options[name]) for name in ("system", "template")}
    settings |= {name: value for name, value in given.items() if value is not None}
    parameters = _parameters(options)
    if function := settings.get("function"):
        if parameters or settings.get("system") or settings.get("endpoint"):
            raise UserError("A function takes no endpoint, system prompt or parameters.")
        return Candidate(**{"model": function[-150:], **settings, "endpoint": "", "parameters": {}})
    if "model" not in settings:
        raise UserError("Say what to ask: --model, --candidate or --function.")
    defaults = DEFAULT_PARAMETERS if options["samples"] == 1 else {}  # samples should differ
    settings["parameters"] = settings.get("parameters", defaults) | parameters
    return Candidate(**settings)


def _text(given: str | None) -> str | None:
    if not given or not given.startswith("@"):
        return given
    try:
        return Path(given[1:]).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{given[1:]} is not UTF-8 text.") from None


def _parameters(options: Mapping[str, Any]) -> dict[str, Any]:
    parameters = {n: options[n] for n in ("temperature", "max_tokens") if options[n] is not None}
    for pair in options["param"] or ():
        name, equals, value = pair.partition("=")
        if not (name.strip() and equals):
            raise UserError("--param takes NAME=VALUE, as in --param top_p=0.9.")
        try:
            parameters[name.strip()] = json.loads(value)
        except (ValueError, RecursionError):
            parameters[name.strip()] = value
    return parameters
