"""The guide's links, settings and quoted prompts are real."""

import re
import tomllib

import pytest

from piranha_firmware.cli import main
from tests.hardware.pages import HARDWARE, numbers, table, text

PAGES = sorted(page.name for page in HARDWARE.glob("*.md"))
LINES = HARDWARE.parent / "firmware/piranha_firmware/voice/lines/en/table.toml"


@pytest.mark.parametrize("page", PAGES)
def test_every_link_arrives(page):
    for target, section in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text(page)):
        assert (HARDWARE / (target or page)).exists()
        if section:
            headings = re.findall("^#+ (.*)", text(target or page), re.M)
            assert section in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_setting_that_it_gives_is_accepted(tmp_path):
    settings = re.findall(r"config --set ([\w.]+=[\w.]+)", text("README.md"))
    assert len(settings) > 4
    for setting in settings:
        assert main(["config", "--set", setting, "--data", str(tmp_path)]) == 0, setting


@pytest.mark.parametrize(
    "prompt",
    [
        "I'm new here",
        "Finish setting me up?",
        "Set up the lever?",
        "hook the link on",
        "This way?",
        "The other way?",
        "Is that just right?",
        "Things for grown-ups?",
        "My camera is on",
        "I pull the lever",
        "Shall I switch off?",
        "No camera today",
        "The servo goes no further",
    ],
)
def test_a_quoted_prompt_is_what_it_says(prompt):
    assert prompt.lower() in text("README.md").lower()
    assert prompt in str(tomllib.loads(LINES.read_text(encoding="utf-8")))


def test_the_total_price_is_the_sum():
    needed = [row for row in table("parts.md", "Part")[1:] if "optional" not in row[0]]
    total = numbers(table("parts.md", "Board")[0][1])[0] + sum(numbers(*(r[-1] for r in needed)))
    assert f"about ${5 * round(total / 5):.0f} and the toy" in text("parts.md")
