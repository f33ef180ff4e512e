"""What a person does on the page on which they play."""

from playwright.sync_api import expect


def offer(page, title):
    return page.get_by_role("form", name=title, exact=True)


def turn(page):
    return page.get_by_role("region", name="Your turn")


def result(page):
    return page.get_by_role("region", name="Result")


def asked(page, words):
    """Wait for a question, and skip the moment in which the page takes no answer to it."""
    expect(turn(page)).to_contain_text(words)
    page.clock.fast_forward(500)


def start(page, arena, title, opponent=None):
    page.goto(f"{arena.url}/arena/play")
    if opponent:
        offer(page, title).get_by_label("Against").select_option(opponent)
    offer(page, title).get_by_role("button", name="Play").click()
    asked(page, "Closes in")


def game_id_of(page):
    return page.url.partition("id=")[2]


def socket_of(page, arena):
    """The same person, from another place."""
    return arena.socket(page.evaluate("localStorage.getItem('player key')"))


def tap(page, button):
    """At once, whatever state the button is in."""
    button.click(force=True)
