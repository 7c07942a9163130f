"""The page offers what has not been set up."""

from playwright.sync_api import expect

from piranha_firmware.table.inputs import Teach
from tests.firmware.web.browsing import TWO_PLAYERS, button


def test_an_untaught_toy_is_offered_even_in_mid_game(table, visit):
    page = visit(table.url)
    expect(page.locator("#button")).to_be_visible()
    expect(page.locator("#to-do")).to_be_hidden()

    table.profiles.put("piranha", None, {})
    for order in (Teach("seals"), TWO_PLAYERS):  # a profile is looked up when the toy changes
        table.api.order(order)
    expect(page.locator("#to-do")).to_contain_text("has not learned this toy")
    button(page, "Teach it now").click()
    expect(page.locator("#set-up-title")).to_have_text("Picture 1 of 5")
    expect(page.locator("#to-do")).to_be_hidden()
