"""A page's clock, which a test moves so that it neither waits for a timer nor races one."""

import time

from playwright.sync_api import expect

PATIENCE_SECONDS = 20
# A page takes a call that is unanswered when its clock jumps for a lost connection.
TRACK_CALLS = """{
  const [unanswered, { send }, { fetch }] = [new Map(), WebSocket.prototype, window];
  WebSocket.prototype.send = function (text) {
    const { id } = JSON.parse(text);
    if (id) unanswered.set(id, this);
    this.noteReply ??= ({ data }) => unanswered.delete(JSON.parse(data).id);
    this.addEventListener("message", this.noteReply);
    send.call(this, text);
  };
  let requests = 0;
  window.fetch = (...request) => (requests++, fetch(...request).finally(() => requests--));
  window.isCalling = () =>
    requests > 0 || [...unanswered.values()].some((it) => it.readyState === WebSocket.OPEN);
}"""


def stop_the_clock(page):
    now = page.evaluate("Date.now() / 1000")
    page.clock.set_fixed_time(now)  # or `now` would be past before the clock could pause at it
    page.clock.pause_at(now)
    page.clock.set_system_time(now)


def skip(page, milliseconds):
    """Jump ahead, once the page's calls have been answered."""
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while page.evaluate("isCalling()"):
        assert time.monotonic() < give_up_at, "a call has no answer"
        time.sleep(0.01)
    page.clock.fast_forward(milliseconds)


def skip_until(locator, text):
    """Move the clock on until the page's polling has brought `text`."""
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while not locator.filter(has_text=text).count() and time.monotonic() < give_up_at:
        skip(locator.page, 1000)
    expect(locator).to_contain_text(text)
