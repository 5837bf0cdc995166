import pytest
from django.urls import reverse

from capbench_site.core.errors import UserError
from evaluation.llm.client import Client
from evaluation.llm.endpoints import add_endpoint, default_endpoint
from evaluation.llm.models import Endpoint
from evaluation.llm.probing import probe
from tests.llm_server import KEY, LlmServer

pytestmark = pytest.mark.django_db

HELLO = [{"role": "user", "content": "Hello"}]


def test_another_endpoint_gets_its_own_key_and_nothing_of_the_defaults(llm, monkeypatch):
    monkeypatch.setenv("CAPBENCH_KEY_ACME", "acme-key-0123456789")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private\nAuthorization: private")
    with LlmServer() as acme:
        for name, variable in [("keyed", "CAPBENCH_KEY_ACME"), ("open", "")]:
            endpoint = add_endpoint(name=name, base_url=acme.url, key_variable=variable, by=None)
            with Client(endpoint, "test-model") as client:
                assert client.ask(HELLO).ok
    keyed, keyless = (request.headers for request in acme.requests)
    assert keyed["authorization"] == "Bearer acme-key-0123456789"
    assert "authorization" not in keyless
    assert "private" not in f"{keyed} {keyless}"


@pytest.mark.parametrize(
    ("url", "variable", "words"),
    [
        ("{}", "OPENAI_API_KEY", "only to the default"),
        ("{}", "DATABASE_URL", "starts with CAPBENCH_KEY_"),
        ("{}?key=abc", "", "no query"),
        ("not an address", "", "http or https"),
    ],
)
def test_an_endpoint_that_could_leak_a_secret_is_refused(llm, url, variable, words):
    with LlmServer() as other, pytest.raises(UserError, match=words):
        add_endpoint(name="other", base_url=url.format(other.url), key_variable=variable, by=None)


def test_one_key_is_not_shared_between_servers(llm):
    add_endpoint(name="one", base_url=llm.url, key_variable="CAPBENCH_KEY_A", by=None)
    with LlmServer() as other, pytest.raises(UserError, match="key of one"):
        add_endpoint(name="two", base_url=other.url, key_variable="CAPBENCH_KEY_A", by=None)


def test_the_default_key_stops_going_to_an_address_that_is_no_longer_the_default(llm, monkeypatch):
    twin = add_endpoint(name="twin", base_url=llm.url, key_variable="OPENAI_API_KEY", by=None)
    with LlmServer() as moved:
        monkeypatch.setenv("OPENAI_BASE_URL", moved.url)
        with pytest.raises(UserError, match="only to the default"):
            Client(twin, "test-model")


def test_the_probe_tells_of_key_and_model_without_a_paid_call(llm):
    endpoint = default_endpoint()
    assert probe(endpoint, "test-model").level == "success"
    assert "It lists test-model" in probe(endpoint, "test-modle").message
    llm.key = "another"
    refused = probe(endpoint, "test-model")
    assert (refused.level, KEY in refused.message) == ("error", False)
    assert llm.requests == []


def test_only_an_administrator_sets_endpoints(llm, signed_in, administrator, curator):
    fields = {"name": "acme", "base_url": llm.url, "key_variable": "CAPBENCH_KEY_ACME"}
    assert signed_in(curator).post(reverse("endpoint-add"), fields).status_code == 403
    client = signed_in(administrator)
    page = client.post(reverse("endpoint-add"), fields, follow=True).text
    assert ("not set" in page, KEY in page) == (True, False)
    tried = client.post(reverse("endpoint-try"), {"name": "acme"}, follow=True)
    assert "CAPBENCH_KEY_ACME is not set" in tried.text
    client.post(reverse("endpoint-remove", args=[Endpoint.objects.get().pk]))
    assert not Endpoint.objects.exists()


def test_a_key_pasted_for_its_variable_is_neither_kept_nor_shown(llm, signed_in, administrator):
    fields = {"name": "acme", "base_url": llm.url, "key_variable": KEY}
    page = signed_in(administrator).post(reverse("endpoint-add"), fields).text
    assert "not the key" in page
    assert KEY not in page
    assert not Endpoint.objects.exists()
