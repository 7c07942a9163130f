"""The guide's links, settings, labels and quoted prompts are real."""

import re

import pytest

from piranha_firmware.cli import main
from tests.hardware.pages import HARDWARE, numbers, sections, table, text

PAGES = sorted(page.name for page in HARDWARE.glob("*.md"))
FIRMWARE = HARDWARE.parent / "firmware/piranha_firmware"
# What the guide quotes from other programs, and from shops.
OTHERS_WORDS = {
    "360°",
    "Advanced",
    "Code",
    "Download ZIP",
    "New Terminal at Folder",
    "Open in Terminal",
    "Proceed",
    "Raspberry Pi Imager, version 2 or later",
    "Raspberry Pi OS (other)",
    "Raspberry Pi OS Lite (64-bit)",
    "Remote host identification has changed",
    "Services",
    "Show Details",
}


@pytest.mark.parametrize("page", PAGES)
def test_every_link_arrives(page):
    for target, section in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text(page)):
        assert (HARDWARE / (target or page)).exists()
        if section:
            headings = [re.sub(r"[^\w -]", "", heading) for heading in sections(target or page)]
            assert section in [heading.lower().replace(" ", "-") for heading in headings]


def on_the_way():
    """All that a parent reads while nothing goes wrong."""
    chapters = sections("README.md", "##")
    guide = text("README.md").replace(chapters["When something is wrong"], "")
    return guide + text("parts.md") + text("numbers.md") + text("extras.md")


def test_two_typed_commands_lead_from_parts_to_a_first_game():
    between, blocks = (on_the_way().split("```")[start::2] for start in (0, 1))
    commands = [line.strip() for block in blocks for line in block.strip().splitlines()[1:]]
    # One that hides in a sentence counts too. A formula is none.
    spans = re.findall(r"`([^`]+)`", "".join(between))
    commands += [span for span in spans if " " in span and "\N{MULTIPLICATION SIGN}" not in span]
    assert commands == ["python3 piranha.py", "python3 piranha.py card"]
    assert (HARDWARE.parent / "piranha.py").exists()
    assert main(["card", "--help"]) == 0


def test_only_the_troubleshooting_logs_in_to_the_pi():
    assert re.findall(r"\b(?:ssh|scp|sudo|log in)\b", on_the_way(), re.I) == []


def test_every_setting_that_it_gives_is_accepted(tmp_path):
    settings = re.findall(r"config --set ([\w.]+=[\w.]+)", text("README.md"))
    assert len(settings) > 4
    for setting in settings:
        assert main(["config", "--set", setting, "--data", str(tmp_path)]) == 0, setting


def product_words(*patterns):
    files = [file for pattern in patterns for file in FIRMWARE.rglob(pattern)]
    return " ".join(" ".join(file.read_text(encoding="utf-8").split()) for file in files)


def in_guide(pattern):
    return set(re.findall(pattern, " ".join(text("README.md").split())))


def test_whatever_it_quotes_is_said_or_shown():
    quoted = {words.rstrip(".") for words in in_guide(r'"([^"]+)"')} - OTHERS_WORDS
    assert "Switch off?" in quoted
    said = product_words("*.toml", "*.py", "*.js", "*.html").lower()
    assert {words for words in quoted if words.lower() not in said} == set()


def test_whatever_it_has_a_parent_choose_is_on_the_page():
    # A whole sentence in bold is there for emphasis, and a label has no full stop.
    bold = {words for words in in_guide(r"\*\*(.+?)\*\*") if re.fullmatch(r"[A-Z].*[\w?]", words)}
    assert "Aim the camera" in bold
    bold = {words.replace("Piranha Panic", "{game}") for words in bold}
    page = product_words("*.html", "*.js", "en/*.toml")
    missing = {label for label in bold if not re.search(rf'[>"] ?{re.escape(label)} ?[<"]', page)}
    assert missing - OTHERS_WORDS == set()


@pytest.mark.parametrize(
    ("chapter", "parts"), [("For the Pi", "Part"), ("For the servo", "Servo part")]
)
def test_a_chapters_price_is_the_sum(chapter, parts):
    total = sum(numbers(*(row[-1] for row in table("parts.md", parts))))
    if chapter == "For the Pi":
        total += numbers(table("parts.md", "Board")[0][1])[0]
    assert f"about ${5 * round(total / 5):.0f}." in sections("parts.md")[chapter]


def test_the_phone_comes_first_and_the_servo_last():
    order = ["Tonight: a phone", "Then: the Pi", "Last: the servo"]
    assert [chapter for chapter in sections("README.md", "##") if chapter in order] == order
