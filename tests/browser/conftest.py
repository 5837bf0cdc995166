import threading

import pytest
from django.db import connection
from playwright.sync_api import expect, sync_playwright

from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from tests.browser.driving import launch

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_page(browser):
    """Makes pages with cookies of their own. A script error or a blocked load fails the test."""
    contexts, errors = [], []

    def new_page(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda m: "Content Security Policy" in m.text and errors.append(m.text))
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def worker(transactional_db):
    """Runs queued jobs in a thread, against the test's own database."""
    stop = threading.Event()

    def work():
        while not stop.wait(0.05):
            for pk in list(Job.objects.filter(state="queued").values_list("pk", flat=True)):
                running.run(pk)
        connection.close()

    thread = threading.Thread(target=work)
    thread.start()
    yield
    stop.set()
    thread.join()


@pytest.fixture
def page_of(live_server, worker, new_page, signed_in, settings):
    """A signed-in page on the test's own database. `page.goto("/path/")` works."""

    def page_of(user, **options):
        page = new_page(base_url=live_server.url, **options)
        name = settings.SESSION_COOKIE_NAME
        session = {"name": name, "value": signed_in(user).cookies[name].value}
        page.context.add_cookies([session | {"url": live_server.url}])
        page.goto("/")
        return page

    return page_of
