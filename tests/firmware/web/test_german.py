"""With Deutsch chosen, the whole page is German, at once."""

import re
import shutil
import time
from dataclasses import asdict
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from piranha_firmware.doctor.examination import examine_running
from piranha_firmware.settings.file import SETTINGS_NAME
from piranha_firmware.settings.schema import Settings
from piranha_firmware.table.inputs import NewGame, Seat
from piranha_firmware.translation import lines
from tests.firmware.marked import FIRMWARE
from tests.firmware.web import served as serving
from tests.firmware.web.browsing import TWO_PLAYERS, button, choose
from tests.firmware.web.served import PHONE, served

RELEASED_GAMES = Path(__file__).parents[2] / "release/data/games.sqlite"
EVERY_TEXT = """() => {
  const texts = [];
  for (const element of document.querySelectorAll("*:not(script, [translate=no], option)")) {
    for (const name of ["aria-label", "aria-valuetext", "title", "placeholder"])
      texts.push(element.getAttribute(name));
    for (const node of element.childNodes) if (node instanceof Text) texts.push(node.data);
    for (const side of ["::before", "::after"])
      texts.push(getComputedStyle(element, side).content.match(/"(.*)"/)?.[1]);
  }
  for (const option of document.querySelectorAll("select:not([translate=no]) option"))
    texts.push(option.text);
  return texts.filter(Boolean);
}"""
MONTHS = "Jan. Feb. März Apr. Mai Juni Juli Aug. Sept. Okt. Nov. Dez."


def words_in(text):
    return set(re.findall(r"[^\W\d_]{2,}", re.sub(r"\{.*?\}|`.*?`|/tmp/\S+", "", text).lower()))


def german_words():
    written = [form for forms in lines("de").values() for form in forms]
    for path in FIRMWARE.glob("**/lines/de/*.toml"):
        written += re.findall(r'"([^"]*)"', path.read_text(encoding="utf-8").replace('"""', '"'))
    return words_in(" ".join([*written, MONTHS]))


def not_german(page, known):
    return {text for text in page.evaluate(EVERY_TEXT) if words_in(text) - known}


@pytest.fixture
def german(tmp_path):
    (tmp_path / SETTINGS_NAME).write_text('[sound]\nlanguage = "de"\n')
    shutil.copy(RELEASED_GAMES, tmp_path)
    return tmp_path


def ask_the_real_doctor(table, folder, monkeypatch):
    found = examine_running(Settings(), folder, table.api.snapshot().parts, table.api.frame())
    monkeypatch.setattr(serving, "FINDINGS", [asdict(finding) for finding in found])


def walk(page, table):
    """Through every dialog and set-up of both games. Yields a name wherever it stops."""

    def dialog(opener, name, ready):
        button(page, opener).first.click()
        expect(page.locator(ready).first).to_be_visible()
        yield name
        page.keyboard.press("Escape")

    table.api.order(TWO_PLAYERS)
    expect(page.locator("#button")).to_have_text("Würfeln")
    yield "river"
    yield from dialog("Korrigieren", "river-editor", "#editor .board")
    yield from dialog("Mitspieler dazu", "join", "#free-seats button")
    yield from dialog("Kamera ausrichten", "aim", "#aim-verdict li")

    button(page, "Neues Spiel").click()
    for game in ("Ich will Fisch!", "Piranha Panic"):
        page.locator("#game-choice").get_by_text(game).click()
        page.get_by_text("Hausregeln").click()
        yield f"new-game-{game[:3]}"
    yield from dialog("Start", "sure", "#sure-question")
    page.keyboard.press("Escape")

    button(page, "Frühere Spiele").click()
    expect(page.locator("#child-list li").first).to_be_visible()
    page.get_by_text("Umbenennen").first.click()
    yield "past-games"
    for replay in page.locator("#games-played button").all():
        replay.click()
        expect(page.locator("#replay-count")).to_contain_text("Zug 0 von")
        page.locator("#replay-at").press("End")
        yield "replay"
        page.keyboard.press("Escape")
    page.keyboard.press("Escape")

    button(page, "Stimmen").click()
    expect(page.locator("#narrators")).to_contain_text("Ein Roboter")
    page.locator("#names").get_by_role("button", name="Aussprache ändern").first.click()
    yield "voices"
    yield from dialog("Aufnehmen: Der Sieg", "studio", "#studio-words")
    page.keyboard.press("Escape")

    button(page, "Eltern").click()
    button(page, "Den Doktor fragen").click()
    expect(page.locator("#findings")).to_contain_text("nichts ist beschädigt")
    yield "grown-ups"
    button(page, "Den Hebel einrichten").click()
    expect(page.locator("#set-up-words")).to_contain_text("der Servo macht einen Ruck")
    yield "lever"
    page.click("#set-up [data-command=cancel]")
    expect(page.locator("#set-up")).to_be_hidden()

    button(page, "Eltern").click()
    button(page, "Beibringen: Piranha Panic").click()
    expect(page.locator("#set-up-title")).to_have_text("Foto 1 von 5")
    yield "teaching"
    page.click("#set-up [data-command=cancel]")
    expect(page.locator("#set-up")).to_be_hidden()

    table.api.order(NewGame("seals", (Seat("otter"), Seat("turtle"))))
    expect(page).to_have_title("Ich will Fisch!")
    choose(page, "no")
    expect(page.locator("#button")).to_have_text("Würfeln")
    button(page, "Zurück").click()
    expect(page.locator("#toast")).to_have_text("Es gibt nichts rückgängig zu machen.")
    yield "seals"
    yield from dialog("Korrigieren", "seal-editor", "#editor .board")

    button(page, "Zuschauen").click()
    expect(page.locator("#demonstration")).to_be_visible()
    yield "demonstration"


def test_no_dialog_has_a_word_that_is_not_german(visit, german, monkeypatch):
    with served(german) as table:
        ask_the_real_doctor(table, german, monkeypatch)
        names = [name for game in table.api.past_games() for name in game["names"].values()]
        known = german_words() | words_in(" ".join(names))
        page = visit(table.url, PHONE)
        strays, too_wide = set(), set()
        for stop in walk(page, table):
            strays |= not_german(page, known)
            if page.evaluate(
                """[document.documentElement, ...document.querySelectorAll("dialog[open]")]
                .some((each) => each.scrollWidth > each.clientWidth)"""
            ):
                too_wide.add(stop)
        assert (strays, too_wide) == (set(), set())

        page.evaluate("document.getElementById('tidy').title = 'Tidy'")
        assert not_german(page, known) == {"Tidy"}


def test_the_language_changes_at_once_and_nothing_typed_is_lost(visit, table):
    table.api.order(TWO_PLAYERS)
    page = visit(table.url)
    button(page, "New game").click()
    page.locator("#game-choice").get_by_text("I want fish!").click()
    page.get_by_label("Otter's name").fill("Camera")  # also a line of the catalogue
    page.locator("#game-choice").get_by_text("Piranha Panic").click()
    page.get_by_label("Green's name").fill("Mia")

    table.api.adjust(language="de")

    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.get_by_label("Name für Grün")).to_be_focused()
    expect(page.get_by_label("Name für Grün")).to_have_value("Mia")
    page.locator("#game-choice").get_by_text("Ich will Fisch!").click()
    expect(page.get_by_label("Name für Otter")).to_have_value("Camera")
    said = set(page.locator("#captions p, #captions b").all_text_contents())
    strays = not_german(page, german_words())
    assert {text for text in strays if not any(text in line for line in said)} == set()

    table.api.adjust(language="en")
    expect(page.get_by_label("Otter's name")).to_have_value("Camera")
    expect(page.locator("#parts")).to_contain_text("Games are being saved.")


def test_findings_on_show_follow_the_language(visit, table, tmp_path, monkeypatch):
    page = visit(table.url)
    ask_the_real_doctor(table, tmp_path, monkeypatch)
    button(page, "Grown-ups").click()
    button(page, "Ask the doctor").click()
    expect(page.locator("#findings")).to_contain_text("Games are being saved.")
    page.get_by_label("Language").select_option("de")
    expect(page.locator("#findings")).to_contain_text("Die Spiele werden gespeichert.")


def test_pairing_and_a_lost_connection_are_told_in_the_language(visit, tmp_path):
    with served(tmp_path, toy_on_page=False) as table:
        page = visit(table.url)
        expect(page.locator("#pairing-help")).to_contain_text("Hold the button on the table")
        table.pairing.show = [].append  # as on a laptop, which has no such button
        table.api.adjust(language="de")
        expect(page.locator("#pairing h1")).to_have_text("Gib den Code des Spielleiters ein")
        expect(page.locator("#pairing-help")).to_contain_text("Er steht im Terminal")
    expect(page.get_by_text("Der Spielleiter wird gesucht")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "body", "error"),
    [
        ("api/nothing", None, "Nicht gefunden"),
        ("api/past-games/99", None, "Dieses Spiel gibt es nicht."),
        ("api/children/rename", {"name": "Mia", "to": " "}, "Der neue Name ist leer."),
        (
            "api/order/new-game",
            {"game": "piranha", "seats": [], "rules": {"die": ["7"]}},
            "Auf dem Würfel darf nur 1, 2, Fisch und Piranha stehen.",
        ),
    ],
)
def test_a_refusal_is_german_and_keeps_its_shape(german, path, body, error):
    with served(german) as table, httpx.Client(trust_env=False) as client:
        origin = {"Origin": table.url.rstrip("/")}
        while not table.api.snapshot().serial:  # the loop's first turn
            time.sleep(0.01)
        method = "POST" if body else "GET"
        answer = client.request(method, table.url + path, json=body, headers=origin)
    assert answer.json() == {"error": error}
