"""What a call that went wrong means: wait, try again, mark this one, or stop them all."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any


class Kind(Enum):
    THROTTLED = auto()
    PASSING = auto()  # a server error or a dropped connection
    TIMED_OUT = auto()
    UNREACHABLE = auto()
    REJECTED = auto()  # the request is at fault, perhaps by one parameter
    TOO_LONG = auto()
    FILTERED = auto()
    FATAL = auto()  # every other call would end the same way


@dataclass(frozen=True)
class Fault:
    kind: Kind
    message: str
    parameter: str = ""  # the one that the server blames
    retry_after: float | None = None


BAD_KEY = "it refused the key"

_QUOTA = re.compile(
    r"insufficient[_ ](quota|credits|balance|funds)|billing_hard_limit|credit balance is too low"
)
_FILTER = re.compile(r"content[_ ](filter|policy|management policy)|moderation|invalid_prompt")
_TOO_LONG = re.compile(
    r"context[_ ](length|window|size)|(prompt|input|request) is too l|max_model_len|max_new_tokens"
)
_NO_MODEL = re.compile(
    r"model_not_found|(invalid|unknown) model|not a valid model"
    r"|model\W+\S+ (does not exist|not found)"
)
_BAD_KEY = re.compile(r"(invalid|incorrect)[_ ]api[_ ]key|api key (is )?(not valid|invalid)")
_OTHER_WORDS = {"response_format": "json_schema|json_object|json mode|structured output"}


def fault_of(status: int, body: Any, retry_after: float | None) -> Fault:
    """`body` is the reply's JSON, or its text."""
    error = _error_in(body)
    if status == 200 and error.get("code") in range(400, 600):  # gateways wrap errors so
        status = int(error["code"])
    words = error.get("message") or error.get("detail") or body or "no message"
    words = " ".join((words if isinstance(words, str) else json.dumps(words)).split())[:500]
    said = f"HTTP {status}: {words}"
    clues = f"{error.get('code')} {error.get('type')} {words}".lower()
    if reason := _fatal_reason(status, clues):
        return Fault(Kind.FATAL, f"{reason} ({said})")
    if status == 200:
        return Fault(Kind.PASSING, f"The reply is no chat completion ({said})")
    if status == 429:
        return Fault(Kind.THROTTLED, said, retry_after=retry_after)
    if status >= 500 or status in (408, 409, 425):
        return Fault(Kind.PASSING, said, retry_after=retry_after)
    if _FILTER.search(clues):
        return Fault(Kind.FILTERED, said)
    if status == 413 or _TOO_LONG.search(clues):
        return Fault(Kind.TOO_LONG, said)
    return Fault(Kind.REJECTED, said, parameter=str(error.get("param") or ""))


def _error_in(body: Any) -> dict[str, Any]:
    if isinstance(body, list) and body:
        body = body[0]
    error = body.get("error", body) if isinstance(body, dict) else body
    return error if isinstance(error, dict) else {"message": error}


def _fatal_reason(status: int, clues: str) -> str:
    if 300 <= status < 400:
        return "it redirects elsewhere, and a key follows no redirect. Set the final address"
    if status == 402 or _QUOTA.search(clues):
        return "its quota or credit is used up"
    if status >= 500 or status == 429:
        return ""
    if _NO_MODEL.search(clues):
        return "it does not know this model"
    if status in (401, 407) or _BAD_KEY.search(clues):
        return BAD_KEY
    if status == 403 and not _FILTER.search(clues):
        return "it does not let this key use this model"
    if status in (404, 405):
        return "it has no such model, or the base URL is wrong (most end in /v1)"
    return ""


def blamed_parameter(fault: Fault, sent: Iterable[str]) -> str | None:
    """The parameter that the server names: in its `param` field, or else first in its words."""
    places = {}
    for name in sent:
        if re.split(r"[.\[]", fault.parameter)[0] == name:
            return name
        spellings = _OTHER_WORDS.get(name, "") + "|" * (name in _OTHER_WORDS) + re.escape(name)
        if found := re.search(rf"\b({spellings})\b", fault.message, re.IGNORECASE):
            places[name] = found.start()
    return min(places, key=places.__getitem__, default=None)


def blames_the_key(fault: Fault) -> bool:
    """In so many words: a key with no right to list models gets a 401 too."""
    return fault.message.startswith(BAD_KEY) and bool(_BAD_KEY.search(fault.message.lower()))
