"""With no speaker, the browser does the piranhas' voice, the themes and a question's whistle."""

import re

from playwright.sync_api import expect

from tests.firmware.web.browsing import TWO_PLAYERS, button, roll

EARS = """
const note = (words) => (document.body.dataset.heard += ` <${words}>`);
const named = (player) => player.src.split("/").pop();
window.SpeechSynthesisUtterance = class { pitch = 1; constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [{ lang: "en-US", localService: true }];
speechSynthesis.speak = (line) => {
  if (!line.text) return;
  note(`${line.pitch > 1 ? "high" : "plain"} ${line.text.trim()}`);
  line.onend();
};
HTMLMediaElement.prototype.play = async function () { note(named(this)); };
HTMLMediaElement.prototype.pause = function () { if (this.src) note(`stop ${named(this)}`); };
"""


def hears(page, pattern):
    expect(page.locator("body")).to_have_attribute("data-heard", re.compile(pattern))
    return page.locator("body").get_attribute("data-heard")


def attack(visit, table, first_heard):
    table.api.order(TWO_PLAYERS)
    page = visit(table.url, script=EARS)
    roll(page, table, "piranha", "Green")
    hears(page, first_heard)  # the next roll cuts it off
    roll(page, table, "1", "Green")
    return page


def test_the_piranhas_squeak_and_their_theme_stops_for_the_plain_warning(visit, table):
    page = attack(visit, table, "piranha!> <high Here we come!>")
    heard = hears(page, "<attack_theme>")
    assert "Piranhas:" not in heard
    button(page, "Piranha slot 2").click()
    hears(page, r"<stop attack_theme> <plain Hands back!")


def test_say_less_leaves_both_out(visit, table):
    table.loop.post(lambda: table.loop.adjust_sound(brief=True))
    page = attack(visit, table, "<plain Again, Green!>")
    hears(page, "<plain Put in one piranha!")
    button(page, "Piranha slot 2").click()
    assert not re.search("<high|_theme", hears(page, "<plain Hands back!"))


def test_the_whistle_comes_after_its_question(visit, table):
    hears(visit(table.url, script=EARS), r"\?> <tap_now>")
