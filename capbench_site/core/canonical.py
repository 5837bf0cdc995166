"""One spelling for each value, so that equal content has an equal hash on every machine."""

import hashlib
import json
from datetime import UTC, datetime
from typing import Any

_encode = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False).encode


def canonical(value: Any) -> str:
    return _encode(value)


def digest(value: Any) -> str:
    return hashlib.sha256(_encode(value).encode()).hexdigest()


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
