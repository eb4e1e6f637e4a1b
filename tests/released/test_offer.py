"""All that was released is still offered."""

from tests.released import listing
from tests.released.facts import breaks
from tests.released.offer import released_offer, todays_offer


def test_nothing_released_is_gone_or_narrower(start_daemon):
    released = released_offer()
    today = todays_offer(start_daemon(model_engine="none"), released)
    broken = breaks(released, today)
    assert not broken, "\n".join(broken)
    assert listing.loads(listing.dumps(today)) == today


def test_the_listing_covers_every_part_of_the_api():
    assert {place[0] for place in released_offer()} >= {
        "GET", "POST", "DELETE", "error", "problem", "headers", "metric", "theia", "setting",
        "variable", "mcp", "hermes", "python",
    }  # fmt: skip
