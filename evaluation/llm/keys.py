"""Which key may go where, and keeping keys out of everything that is stored or shown."""

import os
import re
from urllib.parse import quote, urlsplit

from capbench_site.core.errors import UserError
from evaluation.llm.models import Endpoint

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_KEY = "OPENAI_API_KEY"
KEY_PREFIX = "CAPBENCH_KEY_"
HIDDEN = "[key]"

_OWN_VARIABLE = re.compile(rf"{KEY_PREFIX}[A-Z0-9_]{{1,80}}")
_HALF_MASKED = re.compile(r"[\w-]{2,40}\*{4,}[\w-]{2,40}")


def default_url() -> str:
    return os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/") or OPENAI_URL


def check_url(url: str) -> None:
    """The messages do not repeat the address, which may hold a password."""
    try:
        parts = urlsplit(url)
        whole = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        whole = False
    if not whole or len(url) > 500 or not url.isprintable() or " " in url:
        raise UserError("A base URL is an http or https address, such as http://localhost:8080/v1.")
    if "@" in parts.netloc or "?" in url or "#" in url:
        raise UserError("A base URL holds no password and no query. Keys go in the environment.")


def shown_url(endpoint: Endpoint) -> str:
    try:
        check_url(endpoint.base_url)
    except UserError as error:
        return f"Not usable. {error}"
    return endpoint.base_url


def check_key_variable(endpoint: Endpoint) -> None:
    variable = endpoint.key_variable
    if variable == OPENAI_KEY:
        if endpoint.base_url != default_url():
            raise UserError(
                f"{OPENAI_KEY} goes only to the default endpoint. "
                f"Give this one a variable of its own, such as {KEY_PREFIX}ACME."
            )
    elif variable and not _OWN_VARIABLE.fullmatch(variable):
        raise UserError(
            f"Give the name of the key's variable, not the key. It starts with {KEY_PREFIX} "
            "and goes on in capitals, digits and underscores."
        )


def has_key(endpoint: Endpoint) -> bool:
    return bool(endpoint.key_variable and os.environ.get(endpoint.key_variable, "").strip())


def lacks_key(endpoint: Endpoint) -> bool:
    """A server of one's own behind OPENAI_BASE_URL often wants no key."""
    optional = endpoint.is_default and endpoint.base_url != OPENAI_URL
    return bool(endpoint.key_variable) and not optional and not has_key(endpoint)


def key_of(endpoint: Endpoint) -> str:
    """Checked at every use, since the environment may have changed since it was set."""
    check_url(endpoint.base_url)
    check_key_variable(endpoint)
    variable = endpoint.key_variable
    if lacks_key(endpoint):
        other = " For another server, set OPENAI_BASE_URL." if endpoint.is_default else ""
        raise UserError(f"{variable} is not set. Put it in the environment or in .env.{other}")
    key = os.environ.get(variable, "").strip() if variable else ""
    if not (key.isascii() and key.isprintable()):
        raise UserError(f"{variable} holds a line break or another character that no key has.")
    return key


def hide_in_error(text: str, key: str) -> str:
    """Servers echo a key that they refuse: whole, escaped or half masked."""
    if len(key) >= 8:
        for spelling in (key, quote(key, safe=""), key.replace("/", "\\/")):
            text = text.replace(spelling, HIDDEN)
    elif key:
        text = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", HIDDEN, text)
    return _HALF_MASKED.sub(HIDDEN, text)


def hide_in_answer(text: str, key: str) -> str:
    """A placeholder such as "none" or "anything" is a word that an answer may well use."""
    is_word = len(key) < 8 or (key.isalpha() and len(key) < 16)
    return text if is_word else text.replace(key, HIDDEN)
