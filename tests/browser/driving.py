"""Driving Chromium."""

import os
import shutil
import subprocess
import sys

from axe_playwright_python.sync_playwright import Axe

# The shell is Chromium without its windows, and spends far less on each page.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def launch(playwright):
    names = (os.environ.get("CHROMIUM"), *BROWSERS)
    found = next(filter(None, (shutil.which(name) for name in names if name)), None)
    if not found:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return playwright.chromium.launch(executable_path=found, args=[*QUIET, "--disable-gpu"])


def sign_in(page, url, username, password):
    page.goto(f"{url.rstrip('/')}/sign-in/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(lambda address: "/sign-in/" not in address)


def assert_accessible(page):
    found = Axe().run(page)
    assert found.violations_count == 0, f"{page.url}\n{found.generate_report()}"
