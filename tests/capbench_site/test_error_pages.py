import errno
import logging
import re
import sys
from datetime import UTC, datetime

import pytest
from django.db import OperationalError, connection
from django.template import Context, Template
from django.test import Client

from capbench_site.accounts import views
from capbench_site.config.logs import Formatter


def title_of(page):
    assert "default-src 'self'" in page["Content-Security-Policy"]
    return page.status_code, re.search(r"<h1>(.*)</h1>", page.text)[1]


def test_each_refusal_has_a_page_that_says_why(viewer, signed_in, settings):
    client = signed_in(viewer)
    assert title_of(client.get("/nowhere/")) == (404, "Not found")
    assert title_of(client.get("/runs/12345/")) == (404, "Not found")
    assert title_of(page := client.get("/people/")) == (403, "Not allowed")
    assert "needs the administrator role" in page.text
    assert title_of(page := client.get("/sign-out/")) == (405, "Nothing to show here")
    assert "POST" in page["Allow"]
    assert title_of(client.get("/runs/?q=%00"))[0] == 400
    assert title_of(page := client.get("/", headers={"Host": "other.example.com"}))[0] == 400
    assert "CAPBENCH_URL" in page.text
    assert title_of(page := Client(enforce_csrf_checks=True).post("/sign-in/"))[0] == 403
    assert "Reload its page" in page.text
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    assert title_of(client.post("/sign-in/", {"username": "x" * 200})) == (413, "Too large")


def test_htmx_gets_text_and_the_api_json(viewer, signed_in):
    client = signed_in(viewer)
    assert client.get("/people/", headers={"HX-Request": "true"}).text.startswith("This needs")
    assert client.get("/api/v1/nowhere/?q=%00").json()["error"]["code"] == "invalid"


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (ZeroDivisionError("private"), (500, "Something went wrong")),
        (OSError(errno.ENOSPC, "private"), (507, "The disk is full")),
        (OperationalError("private"), (503, "Not available just now")),
    ],
)
def test_a_failure_shows_no_details_and_logs_them(
    viewer, signed_in, monkeypatch, caplog, error, expected
):
    def fail(*_):
        raise error

    monkeypatch.setattr(views, "render", fail)
    client = signed_in(viewer)
    client.raise_request_exception = False
    assert title_of(page := client.get("/account/")) == expected
    assert "private" not in page.text
    assert "private" in caplog.text


def test_with_no_database_pages_and_health_say_so(viewer, signed_in):
    def unreachable(*_):
        raise OperationalError("connection refused")

    client = signed_in(viewer)
    client.raise_request_exception = False
    assert client.get("/health/").json()["status"] == "ok"
    with connection.execute_wrapper(unreachable):
        assert title_of(client.get("/"))[0] == 503
        assert client.get("/health/").status_code == 503


def test_health_stays_up_without_redis(db, client, settings, tmp_path):
    settings.REDIS_URL = f"unix://{tmp_path}/absent"
    answer = client.get("/health/")
    assert (answer.status_code, answer.json()["status"]) == (200, "degraded")


def test_no_secret_reaches_a_log_line_or_its_traceback(monkeypatch):
    monkeypatch.setenv("CAPBENCH_KEY_ACME", "sk-first-secret")
    try:
        raise ValueError("sk-first-secret, Bearer second-secret, postgres://me:third-secret@db/x")
    except ValueError:
        record = logging.makeLogRecord({"msg": "Failed", "exc_info": sys.exc_info()})
    line = Formatter().format(record)
    assert line.endswith("[hidden], Bearer [hidden], postgres://me:[hidden]@db/x")


def test_dates_are_short_and_on_the_24_hour_clock():
    context = Context({"at": datetime(2026, 12, 25, 5, 51, tzinfo=UTC)})
    shown = Template("{{ at }}|{{ at|date }}|{{ at|time }}").render(context)
    assert shown == "25 Dec 2026, 05:51|25 Dec 2026|05:51"
