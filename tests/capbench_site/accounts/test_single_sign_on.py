import pytest
from django.test import Client

from capbench_site.accounts.models import User
from capbench_site.config.exposure import Exposure
from tests.making import PASSWORD, command

PROXY = "192.0.2.10"


@pytest.fixture
def configure(db, settings, monkeypatch):
    def configure(**more):
        given = {"SSO_HEADER": "X-Forwarded-User", "TRUSTED_PROXIES": "192.0.2.8/29", **more}
        for name, value in given.items():
            monkeypatch.setenv(f"CAPBENCH_{name}", value)
        settings.EXPOSURE = Exposure.from_env()

    return configure


def visit(name, peer=PROXY, client=None, **headers):
    headers = {"X-Forwarded-User": name, **headers} if name else {}
    return (client or Client()).get("/account/", headers=headers, REMOTE_ADDR=peer)


def test_it_is_off_by_default(administrator):
    assert visit("administrator", "127.0.0.1").status_code == 302


def test_the_header_counts_only_from_a_configured_address(configure, administrator):
    configure()
    assert visit("administrator", "127.0.0.1").status_code == 302
    assert visit("administrator", "192.0.2.99", **{"X-Forwarded-For": PROXY}).status_code == 302
    assert visit("Administrator").context["user"] == administrator


def test_the_session_follows_the_header(configure, curator, client):
    configure(SSO_SIGN_OUT_URL="/oauth2/sign_out")
    page = visit("curator", client=client)
    assert '<a href="/oauth2/sign_out">' in page.text
    assert "Change your password" not in page.text

    newcomer = visit("réviseur-1@example.com".encode().decode("latin-1"), client=client)
    person = newcomer.context["user"]
    assert (person.username, person.role) == ("réviseur-1@example.com", "viewer")
    assert not person.has_usable_password()
    assert command("set_role", person.username, "administrator")["role"] == "administrator"
    assert visit(None, client=client).status_code == 302

    client.post("/sign-in/", {"username": "curator", "password": PASSWORD})
    assert visit(None, client=client).context["user"] == curator


def test_strangers_the_deactivated_and_doubled_headers_are_refused(configure, curator, client):
    configure(SSO_ROLE="none")
    assert visit("stranger").status_code == 403
    assert "more than one name" in visit("curator, stranger").text
    assert visit("curator", client=client).status_code == 200
    User.objects.update(is_active=False)
    assert visit("curator", client=client).status_code == 403
    assert User.objects.count() == 1


def test_groups_follow_the_proxys_at_every_request(configure, curator, client):
    configure(SSO_GROUPS_HEADER="X-Forwarded-Groups")
    command("group", "finance", "--proxy-name", "Équipe-FIN")
    command("group", "by hand", "--add", "curator")

    def groups_after(named):
        visit("curator", client=client, **{"X-Forwarded-Groups": named.encode().decode("latin-1")})
        return sorted(curator.member_of.values_list("name", flat=True))

    assert groups_after("staff, équipe-fin") == ["by hand", "finance"]
    assert groups_after("staff, finance") == ["by hand"]
