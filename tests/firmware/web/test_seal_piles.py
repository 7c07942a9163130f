"""Three-fish games on the page, in which fish go astray and the piles still decide."""

import re

import pytest
from playwright.sync_api import expect

from piranha_firmware.table.button import DRUMMING_S
from piranha_firmware.table.inputs import NewGame, Seat
from tests.firmware.web.browsing import button, choose, drag, roll
from tests.firmware.web.served import PATIENT, PHONE, served

SEATS = (Seat("otter", "Ann"), Seat("turtle", "Ben"))
NUMBERS = {1: "one", 2: "two", 3: "three"}


def begin(visit, table, fish=3, **browser):
    table.api.order(NewGame("seals", SEATS, {"fish": fish}))
    page = visit(table.url, **browser)
    choose(page, "no")
    expect(page.locator("#button[data-glow=on]")).to_have_text("Roll")
    return page


@pytest.fixture
def page(visit, table):
    return begin(visit, table)


@pytest.fixture
def toy(table):
    return table.stage.toys["seals"]


def hear(page, words):
    expect(page.locator("#captions")).to_contain_text(words)


def slide(page, seal):
    page.click(f'#toy [data-place="{seal}"]')


def expect_fish_left(page, *, in_the_bucket, believed):
    expect(page.locator("#toy .bucket strong")).to_have_text(str(in_the_bucket))
    expect(page.locator("#belief-words")).to_contain_text(f"{believed} fish left")


def feed(page, table, seal, player):
    roll(page, table, "fish", player)
    drag(page, ".sprat", seal)


def save_correction(page):
    """Until it is announced, the buttons belong to a question that is about to be dropped."""
    serial = page.locator("#captions p").last.get_attribute("data-key").split()[0]
    page.click("#save-correction")
    since = page.locator(f'#captions p[data-key^="{serial} "] ~ p')
    expect(since.filter(has_text="put things right")).to_have_count(1)


def lift(page):
    choose(page, "all_gone")
    button(page, "Lift the board").click()
    button(page, "The board is off").click()


def agree(page, toy):
    for counted, fish in enumerate(toy.state.counts.values(), 1):
        button(page, f"Yes, {NUMBERS[fish]} fish" if fish else "Yes, it is empty").click()
        expect(page.locator("#belief .counted")).to_have_count(counted)


def tap_for(page, table, key):
    """Sits through the answers that are named first, and taps at this one."""
    asked, newest = page.locator("#choices .asked"), page.locator("#captions p").last
    while True:
        expect(page.locator("#button[data-glow=on]")).to_be_visible()
        before, is_named = newest.get_attribute("data-key"), asked.get_attribute("data-key") == key
        table.clock.sleep(DRUMMING_S if is_named else PATIENT["table.answer_s"])
        if is_named:
            page.tap("#button")
        expect(newest).not_to_have_attribute("data-key", before)
        if is_named:
            return


def turn_tiles(page, toy):
    for seat in SEATS:
        hear(page, f"Turn over the tile for {seat.name}.")
        choose(page, toy.tile(seat.player))


def test_an_undone_fish_stays_in_the_seal(page, table, toy):
    feed(page, table, "blue", "Ann")
    expect_fish_left(page, in_the_bucket=2, believed=2)
    button(page, "Undo").click()
    hear(page, "Did a fish go into the blue seal?")
    button(page, "Yes, a fish went in").click()
    expect(page.locator("#players [aria-current=true]")).to_contain_text("Ben")
    expect_fish_left(page, in_the_bucket=2, believed=2)
    assert toy.state.counts["blue"] == 1


def test_a_mouth_that_shuts_out_of_turn_is_asked_about(page, table):
    roll(page, table, "red", "Ann")
    slide(page, "green")
    button(page, "No fish went in").click()
    hear(page, "Please open the green seal's mouth again.")
    slide(page, "green")
    drag(page, ".sprat", "blue")
    hear(page, "Did a fish go into the blue seal?")
    button(page, "Yes, a fish went in").click()
    hear(page, "Please open the blue seal's mouth again.")
    expect_fish_left(page, in_the_bucket=2, believed=2)


def test_a_second_fish_is_counted(page, table):
    feed(page, table, "red", "Ann")
    expect_fish_left(page, in_the_bucket=2, believed=2)
    drag(page, ".sprat", "yellow")
    button(page, "Yes, a fish went in").click()
    expect_fish_left(page, in_the_bucket=1, believed=1)


def test_a_correction_sets_the_counts_and_the_pool(page, table, toy):
    for seal in "red", "red", "blue":
        toy.feed(seal)
    button(page, "Correct it").click()
    button(page, "One more fish for the red seal").click(click_count=2)
    expect(page.locator('[data-fish="red"] output')).to_have_text("+2")
    button(page, "One fish fewer left").click()
    save_correction(page)
    lift(page)
    expect(button(page, "Yes, two fish")).to_be_visible()

    button(page, "Correct it").click()
    button(page, "One more fish for the blue seal").click()
    expect(page.locator("#editor output")).to_have_text(["2", "0", "0", "1"])
    save_correction(page)
    agree(page, toy)


def test_the_piles_have_the_last_word_by_the_button_alone(visit, table, toy):
    page = begin(visit, table, fish=1, device=PHONE)
    anns, bens = (toy.tile(seat.player) for seat in SEATS)
    roll(page, table, "fish", "Ann")
    toy.feed(bens)
    slide(page, anns)
    lift(page)
    expect(page.locator('#choices [data-key="count"]')).to_be_visible()
    for seal in toy.rules.seals:
        for key in {anns: ["fewer", "count"], bens: ["more", "count"]}.get(seal, ["count"]):
            tap_for(page, table, key)
    turn_tiles(page, toy)
    expect(page.locator("#winners")).to_have_text("Ben wins!")


def test_an_empty_pool_is_asked_about_and_tidying_makes_no_fish(page, table, toy):
    for _ in range(3):
        toy.feed("red")
    roll(page, table, "fish", "Ann")
    with page.expect_response("**/api/toy"):
        button(page, "Tidy the toy").click()
    assert toy.state.fish_left == 0
    table.clock.sleep(PATIENT["table.nudge_s"])
    button(page, "The fish have run out").click()
    hear(page, "Lift off the board")


def test_a_restart_keeps_the_tiles_and_the_fish_and_the_board_stays_off(visit, tmp_path):
    with served(tmp_path, seed=1) as table:
        page, toy = begin(visit, table, fish=2), table.stage.toys["seals"]
        tiles = toy.tiles
        toy.feed(tiles["otter"])
        feed(page, table, tiles["otter"], "Ann")
        expect_fish_left(page, in_the_bucket=0, believed=1)
        page.close()
    with served(tmp_path, seed=2) as table:
        page, toy = visit(table.url), table.stage.toys["seals"]
        choose(page, "carry_on")
        expect(button(page, "Correct it")).to_be_enabled()
        expect_fish_left(page, in_the_bucket=0, believed=1)
        assert (toy.tiles, toy.state.counts[tiles["otter"]]) == (tiles, 2)
        table.correct({"mouths": toy.state.mouths, "fish_left": 0})
        lift(page)
        button(page, "Undo").click()
        choose(page, "all_gone")
        expect(page.locator("#toy .counted")).to_have_count(4)
        page.close()
    with served(tmp_path, seed=3) as table:
        page = visit(table.url)
        choose(page, "carry_on")
        expect(page.locator("#toy .counted")).to_have_count(4)
        expect(page.locator("#toy .catch .art")).to_have_count(2)


def test_a_new_name_between_two_restarts_changes_no_tile(visit, tmp_path):
    with served(tmp_path, seed=1) as table:
        begin(visit, table).close()
        tiles = table.stage.toys["seals"].tiles
    with served(tmp_path) as table:
        table.api.children.rename("Ann", "Anna")
    with served(tmp_path, seed=2) as table:
        page = visit(table.url)
        choose(page, "carry_on")
        hear(page, "Anna")
        assert table.stage.toys["seals"].tiles == tiles


def test_a_mouth_found_shut_at_a_restart_is_asked_about(visit, tmp_path):
    with served(tmp_path) as table:
        begin(visit, table).close()
    with served(tmp_path) as table:
        page = visit(table.url)
        expect(page.locator("#toy .sprat")).to_have_count(3)
        drag(page, ".sprat", "blue")
        choose(page, "carry_on")
        button(page, "Yes, a fish went in").click()
        hear(page, "Please open the blue seal's mouth again.")
        expect_fish_left(page, in_the_bucket=2, believed=2)


def test_a_tie_is_one_sentence_that_names_both(visit, table, toy):
    page = begin(visit, table, fish=2)
    for seat in SEATS:
        feed(page, table, toy.tile(seat.player), seat.name)
    lift(page)
    agree(page, toy)
    turn_tiles(page, toy)
    hear(page, "Ann and Ben win together!")
    expect(page.locator("#captions")).not_to_contain_text(re.compile("wins|winner|a tie"))
    expect(page.locator("#winners")).to_contain_text("Ann and Ben")
    button(page, "Past games").click()
    expect(page.locator("#games-played strong")).to_have_text("Ann and Ben won")
