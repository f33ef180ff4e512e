"""What an operator does in the console."""

import re

from playwright.sync_api import expect


def go_to(page, *tabs):
    for tab in tabs:
        page.get_by_role("main").get_by_role("link", name=tab, exact=True).first.click()
        expect(page.locator(f".tabs [aria-current]:text-is('{tab}')")).to_be_visible()


def row(page, text):
    """The case must match, or "Ada" would be found in a random id."""
    return page.locator("li.row", has_text=re.compile(re.escape(text)))


def search(page, text):
    page.get_by_role("searchbox").fill(text)


def press(where, words):
    where.get_by_role("button", name=words, exact=True).click()


def begin(page, where, action, answers=None):
    """Open an action's form, and answer by its labels. Returns the dialog."""
    press(where, action)
    dialog = page.get_by_role("dialog")
    for label, answer in (answers or {}).items():
        if answer is True:
            dialog.get_by_label(label).check()
        elif label == "Game" or label.endswith("unit"):
            dialog.get_by_label(label, exact=True).select_option(label=answer)
        else:
            dialog.get_by_label(label, exact=True).fill(answer)
    return dialog


def submit(dialog):
    dialog.locator("button.primary, button.danger").click()


def do(page, where, action, answers=None):
    """Carry an action through. Returns all that its result showed."""
    dialog = begin(page, where, action, answers)
    submit(dialog)
    expect(dialog.locator(".done")).to_be_visible()
    result = dialog.inner_text()
    press(dialog, "Close")
    return result
