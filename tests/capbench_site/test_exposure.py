import re
import socket
from urllib.parse import urlsplit

import httpx
import pytest
from django.test import RequestFactory

from capbench_site.config.exposure import Exposure
from capbench_site.core.errors import UserError
from capbench_site.web.proxies import ProxyMiddleware
from tests.homes import sqlite_pass

PUBLIC = {"CAPBENCH_URL": "https://capbench.example.com"}


def exposure(monkeypatch, **given):
    for name, value in given.items():
        monkeypatch.setenv(f"CAPBENCH_{name}", value)
    return Exposure.from_env()


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"URL": "capbench.example.com"}, "CAPBENCH_URL"),
        ({"URL": "https://example.com/capbench?x=1"}, "CAPBENCH_URL"),
        ({"TRUSTED_PROXIES": "nginx"}, "'nginx'"),
        ({"SSO_HEADER": "X-User", "URL": "https://example.com"}, "TRUSTED_PROXIES"),
        ({"SSO_HEADER": "X-User", "TRUSTED_PROXIES": "0.0.0.0/0"}, "own address"),
        ({"SSO_HEADER": "HTTP_X_USER", "TRUSTED_PROXIES": "::1"}, "header's name"),
        ({"SSO_ROLE": "administrator"}, "CAPBENCH_SSO_ROLE"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, given, named):
    with pytest.raises(UserError, match=named):
        exposure(monkeypatch, **given)


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("10.0.0.5", "192.0.2.1", "192.0.2.1"),
        ("10.0.0.5", "198.51.100.7, 192.0.2.1:4711, 10.0.0.6", "192.0.2.1"),
        ("::ffff:10.0.0.5", "[2001:db8::1]:443", "2001:db8::1"),
        ("10.0.0.5", "192.0.2.1, unknown", "10.0.0.5"),
        ("192.0.2.9", "10.0.0.5", "192.0.2.9"),
    ],
)
def test_the_client_is_the_nearest_hop_that_is_no_proxy(
    settings, monkeypatch, peer, forwarded, client
):
    settings.EXPOSURE = exposure(monkeypatch, TRUSTED_PROXIES="10.0.0.0/24")
    headers = {"X-Forwarded-For": forwarded, "X-Forwarded-Proto": "https"}
    request = RequestFactory().get("/", headers=headers, REMOTE_ADDR=peer)
    ProxyMiddleware(lambda request: None).process_request(request)
    assert request.META["REMOTE_ADDR"] == client
    assert request.is_secure() == (peer != "192.0.2.9")


def test_a_proxy_that_is_not_listed_gets_a_reason_and_no_endless_redirect(
    settings, monkeypatch, client
):
    settings.EXPOSURE = exposure(monkeypatch, URL="https://capbench.example.com")
    page = client.get("/", headers={"X-Forwarded-Proto": "https"}, REMOTE_ADDR="192.0.2.9")
    assert page.status_code == 400
    assert "CAPBENCH_TRUSTED_PROXIES" in page.text


@sqlite_pass
def test_one_setting_puts_the_server_behind_a_tls_proxy(home, tmp_path):
    del home.env["DJANGO_ALLOW_ASYNC_UNSAFE"]
    status, _, said = home.attempt("check", "--deploy", "--fail-level", "WARNING", env=PUBLIC)
    assert status == 0, said

    log = tmp_path / "log"
    with log.open("w") as errors:
        server = home.start("serve", "--port", 0, "--no-worker", env=PUBLIC, stderr=errors)
    shown = "".join(server.stdout.readline() for _ in range(4))
    url, password = re.search(r"http://\S+", shown)[0], shown.split()[-1]
    forwarded = {
        "Host": "capbench.example.com",
        "Origin": "https://capbench.example.com",
        "X-Forwarded-Proto": "https",
        "X-Forwarded-For": "192.0.2.7",
    }
    with httpx.Client(base_url=url, headers=forwarded, trust_env=False, timeout=60) as proxy:
        page = proxy.get("/sign-in/")
        assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
        token = page.cookies["csrftoken"]
        fields = {"username": "admin", "password": password, "csrfmiddlewaretoken": token}
        done = proxy.post("/sign-in/", data=fields, headers={"Cookie": f"csrftoken={token}"})
        assert done.status_code == 302
        assert all("Secure" in cookie for cookie in done.headers.get_list("Set-Cookie"))

        plain = proxy.get("/review/", headers={"X-Forwarded-Proto": "http"})
        assert plain.headers["Location"] == "https://capbench.example.com/review/"
        assert proxy.get("/", headers={"Host": "other.example.com"}).status_code == 400
        health = proxy.get("/health/", headers={"Host": "10.1.2.3", "X-Forwarded-Proto": "http"})
        assert health.json()["status"] == "ok"
        assert proxy.get("/join/1/abc-0123456789/?q=private").status_code == 400

    with socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60) as upload:
        upload.sendall(b"POST /sign-in/ HTTP/1.1\r\nHost: a\r\nContent-Length: 2000000000\r\n\r\n")
        assert b" 413 " in upload.recv(100)  # before a byte of the body is sent

    lines = log.read_text()
    assert re.search(r"POST /sign-in/ 302 \d+ms person='admin' address=192.0.2.7", lines)
    assert "GET /join/1/[hidden]/ 400" in lines
    assert not any(secret in lines for secret in (password, token, "0123456789", "private"))
