"""The family's recordings and respellings, as a browser meets them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from piranha_firmware.errors import UserError
from piranha_firmware.games.registry import GAMES
from piranha_firmware.runtime.loop import Loop
from piranha_firmware.table.inputs import Key
from piranha_firmware.text import reason
from piranha_firmware.voice.audio import Samples, encode
from piranha_firmware.voice.loudness import tidied
from piranha_firmware.voice.name_book import NameBook
from piranha_firmware.voice.names import can_say
from piranha_firmware.voice.own_lines import to_record, words_to_say
from piranha_firmware.voice.recordings import Recordings
from piranha_firmware.voice.take import MAX_LINE_S, MAX_NAME_S, spoken_part
from piranha_firmware.web.api.children import ChildrenApi
from piranha_rules.cues import Line
from piranha_rules.text import Text
from piranha_rules.who import child_called

LONGEST_RESPELLING = 40


class Subject(Struct, frozen=True):
    """What a recording is of: a child's name, or a line in one language."""

    kind: Literal["name", "line"]
    key: Key
    language: Literal["en", "de"] = "en"


class OwnVoicesApi:
    """Safe from any thread but the loop's. Each refusal is a UserError."""

    def __init__(self, loop: Loop, folder: Path, children: ChildrenApi) -> None:
        self._loop, self._folder, self._children = loop, folder, children

    def listed(self) -> dict[str, Any]:
        settings, book = self._loop.settings.current, NameBook(self._folder)
        language, family = settings.sound.language, self._children.known()
        recordings = Recordings(self._folder, language)
        toys = [game for game in GAMES if game in (settings.table.toys or GAMES)]
        names = [
            {
                "subject": Subject("name", name),
                "most_s": MAX_NAME_S,
                "is_recorded": book.is_recorded(name),
                "respelling": book.respelling(name),
                "can_say": can_say(name),
            }
            for name in (child["name"] for child in family["children"])
        ]
        lines = [
            {
                "subject": Subject("line", line.key, language),
                "most_s": MAX_LINE_S,
                "is_recorded": recordings.for_everyone(line) is not None,
                "title": title,
                "words": words_to_say(line, language),
                "follows_name": "player" in line.slots,
            }
            for line, title in to_record(toys).items()
        ]
        return {"names": names, "lines": lines, "reading": family["reading"]}

    def respell(self, name: str, respelling: str) -> None:
        """An empty respelling takes the old one away."""
        respelling = " ".join(respelling.split())
        if len(respelling) > LONGEST_RESPELLING:
            raise UserError(
                Text("A respelling can have {most} characters at most.", most=LONGEST_RESPELLING)
            )
        if respelling and not (respelling.isprintable() and can_say(respelling)):
            raise UserError(Text("The voice cannot say that either. Use the letters A to Z."))
        self._check_is_known(name)
        with self._changing_a_name() as book:
            book.respell(name, respelling)

    def try_out(self, subject: Subject, wav: bytes) -> bytes:
        """As the game would play it. Nothing is stored."""
        return encode(tidied(_take(subject, wav)))

    def keep(self, subject: Subject, wav: bytes) -> None:
        take = encode(_take(subject, wav))
        if subject.kind == "name":
            self._check_is_known(subject.key)
            with self._changing_a_name() as book:
                book.keep_recording(subject.key, take)
        else:
            with _blaming_the_disk():
                Recordings(self._folder, subject.language).keep(_line(subject), take)

    def kept(self, subject: Subject) -> bytes:
        if subject.kind == "name":
            samples = NameBook(self._folder).recording(subject.key)
        else:
            samples = Recordings(self._folder, subject.language).for_everyone(_line(subject))
        if samples is None:
            raise UserError(Text("There is no such recording."))
        return encode(samples)

    def delete(self, subject: Subject) -> None:
        if subject.kind == "name":
            with self._changing_a_name() as book:
                book.delete_recording(subject.key)
        else:
            with _blaming_the_disk():
                Recordings(self._folder, subject.language).delete(_line(subject))

    def _check_is_known(self, name: str) -> None:
        """Or a form that was left open could store a name that Forget no longer offers."""
        known = {child_called(child["name"]) for child in self._children.known()["children"]}
        if child_called(name) not in known:
            raise UserError(Text("No child called {name} has played.", name=name))

    @contextmanager
    def _changing_a_name(self) -> Iterator[NameBook]:
        with _blaming_the_disk():
            yield NameBook(self._folder)
        self._loop.rig.voice.reread_names()


def _take(subject: Subject, wav: bytes) -> Samples:
    return spoken_part(wav, MAX_NAME_S if subject.kind == "name" else MAX_LINE_S)


def _line(subject: Subject) -> Line:
    for line in to_record():
        if line.key == subject.key:
            return line
    raise UserError(Text("That line cannot be recorded from the page."))


@contextmanager
def _blaming_the_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            Text("The change cannot be saved: {reason}.", reason=reason(error))
        ) from None
