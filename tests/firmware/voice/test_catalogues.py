import re
from string import Formatter

import pytest

from piranha_firmware.games.registry import SCRIPTS
from piranha_firmware.games.river import RIVER_STEPS
from piranha_firmware.table import lines as table
from piranha_firmware.voice.catalogue import LANGUAGES, catalogue
from piranha_firmware.voice.phrasebook import Phrasebook, every_cue
from piranha_rules.river import lines as river

pytestmark = pytest.mark.parametrize("language", LANGUAGES)

CUES = list(every_cue(SCRIPTS))
LINES = [line for script in SCRIPTS for line in script.lines]
FLOURISHES = {
    *(table.CAN_SEE, table.CAN_PULL, table.STILL_THERE, table.WELL_PLAYED),
    *(river.LAST_FISH, river.SWAM_ON),
    *(line for line in LINES if line.is_flourish),
}


def fields(template):
    return [(slot, form) for _, slot, form, _ in Formatter().parse(template) if slot]


def test_every_line_is_worded_and_no_wording_is_spare(language):
    book = catalogue(language)
    assert set(book.lines) == {line.key for line in LINES}
    assert set(book.brief) <= set(book.lines)
    assert {cue.line for cue in CUES} == set(LINES)


def test_every_value_has_its_word_in_the_form_asked_for_and_no_form_is_spare(language):
    book, used = catalogue(language), set()
    for cue in CUES:
        for template in book.templates(cue) + book.templates(cue, brief=True):
            for slot, form in fields(template):
                value = cue.values[slot]
                if isinstance(value, int):
                    assert value < len(book.numbers)
                elif slot == "players":
                    used |= {(player, "plain") for player in value.split("-")}
                elif slot != "text":
                    assert (form or "plain") in book.words[value].forms, (cue, form)
                    used |= {(value, form or "plain"), (value, "plain")}
    forms_used = {form for _, form in used}
    assert {value for value, _ in used} == set(book.words)
    assert {form for word in book.words.values() for form in word.forms} == forms_used


def test_no_variant_leaves_out_what_a_slot_says(language):
    phrasebook, meanings = Phrasebook(language), {}
    for cue in CUES:
        for phrase in phrasebook.variants(cue):
            assert meanings.setdefault((cue.line, phrase.caption), cue) == cue


@pytest.mark.parametrize("brief", [False, True])
def test_what_is_spoken_is_whole_sentences_of_plain_words(language, brief):
    phrasebook = Phrasebook(language, brief)
    for cue in CUES:
        for phrase in phrasebook.variants(cue):
            assert phrase.sentences or (brief and cue.line in FLOURISHES), cue
            for sentence in phrase.sentences:
                assert re.fullmatch(r"[A-Za-zÄÖÜäöüß ,:'-]+[.!?]", sentence), sentence
                assert sentence[0].isupper() or cue.line is table.ADDRESS, sentence


def test_no_direction_depends_on_where_a_child_sits(language):
    sided = re.compile(r"\b(the|your|to|go) (left|right)\b|\b(links|rechts|linke|rechte)", re.I)
    phrases = [phrase for cue in CUES for phrase in Phrasebook(language).variants(cue)]
    assert [phrase.caption for phrase in phrases if sided.search(phrase.caption)] == []


def test_the_lines_of_every_turn_are_short_and_varied(language):
    for cue in table.ROLL(player="green"), river.SWIM(colour="green", count=2):
        captions = [phrase.caption for phrase in Phrasebook(language).variants(cue)]
        assert len(set(captions)) > 1
        assert max(len(caption.split()) for caption in captions) <= 7


def test_the_school_is_dictated_as_it_must_be_laid_out(language):
    book = catalogue(language)
    symbols = {f"{book.word(c)}": c[0].upper() for c in river.COLOURS} | {"gap": ".", "lücke": "."}
    sentences = Phrasebook(language).phrase(RIVER_STEPS["school"]()).sentences
    rows = [re.findall(r"\w+", text.lower()) for text in sentences if ":" in text]
    dictated = "/".join("".join(symbols.get(word, "") for word in row) for row in rows)
    assert dictated == "Y.PO/.GY./OP.G/.Y.P/G.O."


def test_every_language_labels_the_same_answers_and_each_belongs_to_a_line(language):
    book = catalogue(language)
    assert set(book.answers) == set(catalogue("en").answers) <= set(book.lines)
    for answer in filter(None, map(book.answer_to, CUES)):
        assert re.fullmatch(r"[^{}?]+", Phrasebook(language).label(answer)), answer
