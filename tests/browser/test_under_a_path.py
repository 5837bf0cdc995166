"""CAPBENCH_URL with a path, behind a real nginx."""

import shutil
import socket
import subprocess
import time

import pytest
from playwright.sync_api import expect

from tests.browser.driving import sign_in
from tests.making import row, write_jsonl

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port};
        location / {{ return 418; }}
        location /tools/capbench/ {{
            proxy_pass {server};
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
            proxy_set_header X-Forwarded-Proto $scheme;
        }}
    }}
}}
"""


@pytest.fixture
def proxied(home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}/tools/capbench"
    served = home.serve(env={"CAPBENCH_URL": url, "CAPBENCH_SIMILARITY": "lexical"})
    server = served["url"].removesuffix("/tools/capbench/")
    (home.path / "nginx.conf").write_text(CONFIGURATION.format(port=port, server=server))
    with subprocess.Popen([NGINX, "-p", home.path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        while nginx.poll() is None and not (home.path / "nginx.pid").exists():
            time.sleep(0.05)
        yield url, served
        nginx.terminate()


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_import_and_review_stay_under_the_path(proxied, home, new_page):
    url, served = proxied
    page, asked = new_page(), []
    page.on("response", lambda reply: asked.append((reply.url, reply.status)))
    sign_in(page, url, served["username"], served["password"])
    assert {cookie["path"].startswith("/tools/capbench") for cookie in page.context.cookies()} == {
        True
    }

    page.goto(f"{url}/runs/upload/")
    file = write_jsonl(home.path / "week.jsonl", [row("a", "Dickens or Austen"), row("b", "Eliot")])
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import").click()
    page.wait_for_url(f"{url}/runs/1/")  # a link that the worker made

    page.goto(f"{url}/review/")
    expect(page.locator("[data-result]").first).to_be_visible()
    with page.expect_response(lambda reply: "/review/decide/" in reply.url):
        page.keyboard.press("c")
    for section in ("Datasets", "Inbox", "Compare", "Judges", "Runs"):
        page.get_by_role("navigation", name="Main").get_by_role("link", name=section).click()
        expect(page.locator(".top [aria-current]")).to_have_text(section)
        links = page.eval_on_selector_all("a[href^='/']", "all => all.map((a) => a.href)")
        assert [link for link in links if not link.startswith(url)] == []
    assert page.request.get(f"{url}/api/openapi.json").json()["servers"] == [
        {"url": "/tools/capbench"}
    ]
    assert page.request.get(f"{url}/api/v1/runs/").json()["error"]["code"] == "unauthenticated"
    assert [reply for reply in asked if reply[1] >= 400] == []
    assert home.run("summary", "week")["verdict_sources"]["human"] == 1
