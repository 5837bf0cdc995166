"""The endpoints on offer: the environment's, and those that administrators have set."""

from urllib.parse import urlsplit

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name, unknown
from capbench_site.trail import chain
from evaluation.llm import keys
from evaluation.llm.models import DEFAULT_ENDPOINT, Endpoint


def default_endpoint() -> Endpoint:
    url = keys.default_url()
    return Endpoint(name=DEFAULT_ENDPOINT, base_url=url, key_variable=keys.OPENAI_KEY)


def endpoints_on_offer() -> list[Endpoint]:
    return [default_endpoint(), *Endpoint.objects.all()]


def find_endpoint(name: str | None = None) -> Endpoint:
    """No name means the environment's."""
    if not name or name == DEFAULT_ENDPOINT:
        return default_endpoint()
    offered = {endpoint.name: endpoint for endpoint in endpoints_on_offer()}
    if name not in offered:
        raise unknown("endpoint", name, list(offered))
    return offered[name]


@transaction.atomic
def add_endpoint(*, name: str, base_url: str, key_variable: str = "", by: User | None) -> Endpoint:
    _check_role(by)
    url = base_url.strip().rstrip("/").removesuffix("/chat/completions")
    name = clean_name(name, "endpoint")
    endpoint = Endpoint(name=name, base_url=url, key_variable=key_variable.strip())
    keys.check_url(url)
    keys.check_key_variable(endpoint)
    for other in endpoints_on_offer():
        if other.name.casefold() == name.casefold():
            raise UserError(f"There is already an endpoint called {other.name!r}.")
        shares_key = other.key_variable and other.key_variable == endpoint.key_variable
        if shares_key and urlsplit(other.base_url)[:2] != urlsplit(url)[:2]:
            raise UserError(f"{other.key_variable} is the key of {other.name}, on another server.")
    endpoint.save()
    chain.record(by, "endpoint.added", endpoint, url=url, variable=endpoint.key_variable)
    return endpoint


@transaction.atomic
def remove_endpoint(*, endpoint: Endpoint, by: User | None) -> None:
    _check_role(by)
    if endpoint.is_default:
        raise UserError("The default endpoint comes from the environment, and cannot be removed.")
    Endpoint.objects.filter(pk=endpoint.pk).delete()
    chain.record(by, "endpoint.removed", endpoint, url=endpoint.base_url)


def _check_role(by: User | None) -> None:
    if by is not None and not by.is_administrator:
        raise UserError("Only an administrator may set endpoints.")
