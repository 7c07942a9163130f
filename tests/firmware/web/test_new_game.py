"""The New game dialog loses nothing: not the game under way, and not what was typed."""

from playwright.sync_api import expect

from piranha_firmware.table.inputs import NewGame, Seat
from tests.firmware.web.browsing import TWO_PLAYERS, button


def test_a_game_under_way_is_ended_only_after_asking(visit, table):
    table.api.order(TWO_PLAYERS)
    page = visit(table.url)
    names = page.locator("#players .name")
    expect(names).to_have_text(["Green", "Yellow"])
    orders = []
    page.on("request", lambda asked: "new-game" in asked.url and orders.append(asked))
    button(page, "New game").click()
    page.get_by_label("Green's name").fill("Ada")
    for answer in ("Keep it", "End it"):
        assert not orders
        button(page, "Start").click()
        button(page, answer).click()
    expect(names).to_have_text(["Ada", "Yellow"])
    assert len(orders) == 1


def test_names_and_rules_outlast_a_look_at_the_other_game_and_escape(visit, table):
    page = visit(table.url)
    button(page, "New game").click()
    page.get_by_label("Purple's name").fill("Mia")
    page.get_by_text("House rules").click()
    page.get_by_label("A player may pass").check()
    for title in ("I want fish!", "Piranha Panic"):
        page.locator("#game-choice").get_by_text(title).click()
    page.keyboard.press("Escape")
    button(page, "New game").click()
    button(page, "Start").click()
    expect(page.locator("#players .name")).to_have_text(["Yellow", "Orange", "Mia"])
    assert table.api.snapshot().board["rules"]["passing"]


def test_the_last_games_house_rules_are_offered_again_in_plain_sight(visit, table):
    seats = (Seat("green"), Seat("yellow"))
    one_each = {f"{colour}_fish": 1 for colour in ("yellow", "orange", "purple", "green")}
    table.api.order(NewGame("piranha", seats, one_each))
    page = visit(table.url)
    expect(page.locator("#players li")).to_have_count(2)
    button(page, "New game").click()
    fish_each, changed = page.get_by_label("Fish each"), page.locator("#draft summary .tag")
    expect(fish_each).to_be_visible()
    expect(fish_each).to_have_value("1")
    expect(fish_each).to_have_attribute("max", "3")
    expect(changed).to_be_visible()
    button(page, "Back to the usual rules").click()
    expect(fish_each).to_have_value("3")
    expect(changed).to_be_hidden()
