"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from piranha_firmware.cli import COMMANDS
from piranha_firmware.games._registry import GAMES

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


def test_the_hint_example(piranha):
    question, answer = re.search(
        r"\$ echo '(.*)' \| piranha hint --batch\n(.*\n)", REFERENCE
    ).groups()
    assert piranha("hint", "--batch", stdin=question.encode()).out == answer


def test_every_command_and_event_is_described():
    events = [fact.__name__.lower() for entry in GAMES.values() for fact in entry.game.facts]
    assert [name for name in (*COMMANDS, *events) if f"`{name}" not in REFERENCE] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / (target or page.name)
        assert path.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
