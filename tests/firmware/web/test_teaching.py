"""Teaching from the page, with the rings dragged well and badly."""

import pytest
from playwright.sync_api import expect

from piranha_firmware.errors import UserError
from piranha_firmware.games.river.paint import CENTRES
from tests.firmware.web.browsing import button, choose_and_listen

CORNERS = {"a1": "yellow", "d1": "orange", "a5": "purple", "d5": "green"}
LEARNING_MS = 180_000


def begin(page):
    button(page, "Grown-ups").click()
    button(page, "Teach the toy: Piranha Panic").click()


def take(page, *numbers):
    for number in numbers:
        expect(page.locator("#set-up-title")).to_have_text(f"Picture {number} of 5")
        with page.expect_response("**/api/toy"):
            button(page, "Set the toy out like this").click()
        button(page, "Take the picture").click()


RINGS = {
    "a1": "Bottom, far side",
    "d1": "Bottom, lever side",
    "a5": "Top, far side",
    "d5": "Top, lever side",
}


def drag_rings(page, places):
    expect(page.locator("#corners .parked")).to_have_count(0)
    box = page.locator("#corners").bounding_box()
    for corner, (x, y) in places.items():
        button(page, RINGS[corner]).hover()
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] * x / 640, box["y"] + box["height"] * y / 480)
        with page.expect_response(lambda response: response.request.method == "POST"):
            page.mouse.up()


def test_every_ring_follows_its_first_drag(visit, table):
    before = table.profiles.get("piranha")
    page = visit(table.url)
    begin(page)
    take(page, 1, 2, 3)
    places = {corner: (CENTRES[corner][0] + 5, CENTRES[corner][1] - 5) for corner in CORNERS}
    drag_rings(page, places)
    for corner, place in places.items():
        assert table.api.corners()[corner] == pytest.approx(place, abs=2)
    take(page, 4, 5)
    expect(page.locator("#set-up")).to_be_hidden(timeout=LEARNING_MS)
    assert table.profiles.get("piranha") is not before


def test_corners_that_are_not_the_toys_own_are_refused(visit, table):
    page = visit(table.url)
    begin(page)
    expect(page.locator("#set-up-title")).to_have_text("Picture 1 of 5")
    with pytest.raises(UserError, match="Each of the toy's corners"):
        table.api.drag_corners(dict.fromkeys(("a1", "d1", "a5", "z9"), (1.0, 1.0)))


def test_misplaced_rings_are_named_as_the_cause_and_put_back(visit, table):
    before = table.profiles.get("piranha")
    page = visit(table.url)
    begin(page)
    take(page, 1, 2, 3)
    drag_rings(page, {"a1": CENTRES["b3"], "d1": CENTRES["d3"]})
    take(page, 4, 5)
    captions = page.locator("#captions")
    expect(captions).to_contain_text("rings miss the corners", timeout=LEARNING_MS)
    expect(captions).not_to_contain_text("card")
    button(page, "Put the rings back").click()
    expect(page.locator("#set-up")).to_be_hidden(timeout=LEARNING_MS)
    assert table.profiles.get("piranha") is not before


def test_starting_over_is_said_and_the_rings_go_back(visit, table):
    page = visit(table.url)
    begin(page)
    take(page, 1, 2, 3)
    drag_rings(page, {"a1": CENTRES["b3"]})
    expect(page.locator("#set-up-title")).to_have_text("Picture 4 of 5")
    table.stage.toy.set_out("empty")
    for _ in range(3):
        choose_and_listen(page, "yes")
    expect(page.locator("#captions")).to_contain_text("start again from the first picture")
    expect(page.locator("#set-up-title")).to_have_text("Picture 1 of 5")
    assert table.api.corners()["a1"] == pytest.approx(CENTRES["a1"], abs=10)
