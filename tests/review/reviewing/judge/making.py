"""Runs with flagged answers, and a judge on the loopback server."""

import json
import re

from tests.making import command, make_run, row


def ruling(decision="correct", confidence=0.95, reason="It is the same person.", **more):
    return json.dumps({"decision": decision, "reason": reason, "confidence": confidence, **more})


def block(request, name="ANSWER UNDER REVIEW"):
    return re.search(rf"<<<{name} (\w{{16}})>>>\n(.*)\n<<<END {name} \1>>>", request.prompt, re.S)[
        2
    ]


def wrong_rows(count):
    return [row(f"t{n}", f"Somebody else, number {n}") for n in range(count)]


def flagged_run(count=3, **options):
    return make_run(wrong_rows(count), similarity="lexical", **options)


def judge(run, *arguments, model="wise", share=0):
    return command("judge", run.name, "--model", model, "--check-share", share, *arguments)


CALL = {"name": "search", "arguments": '{"for": "La Liga"}'}
CHAT = [
    {"role": "system", "content": "You answer about football."},
    {"role": "user", "content": "What is La Liga?"},
    {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": "c1", "type": "function", "function": CALL}],
    },
    {"role": "tool", "tool_call_id": "c1", "content": "The top league of Spain."},
    {"role": "assistant", "content": "Spain's top league."},
    {"role": "user", "content": "How many teams?"},
]
