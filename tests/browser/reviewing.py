"""Driving the review screen."""

from playwright.sync_api import expect


def shown(page):
    """The task_id of the case on the screen."""
    return page.locator("#stage .case").get_attribute("data-task-id")


def saved(page):
    """Wait until the server has all that was done."""
    expect(page.locator("#bench")).to_have_attribute("data-unsent", "0")


def press(page, key):
    """Press a key on a case, wait until it is saved, and give that case's task_id."""
    task_id = shown(page)
    page.keyboard.press(key)
    saved(page)
    return task_id
