"""Takes out of a message everything that the companion did not write itself.

A child's name can be in a folder, a recording, a phone's camera or a library's error, and no list
of names is ever whole. So this keeps only what is known to be harmless: the wording of messages
in the source, the system's own error texts, and numbers.
"""

import ast
import errno
import os
import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

import piranha_vision

LEFT_OUT = "[...]"

_VALUE = re.compile(r"\{[^{}]*\}")
_SEVERAL_WORDS = re.compile(r"\w\w +\w\w")  # a lone word might be somebody's name
_HARMLESS = re.compile(r"[ .,:]*(?:/dev/[a-z]+)?[\d .,:%]{0,12}", re.ASCII)


def own_words(message: str) -> str:
    own = [False] * len(message)
    for wording in _wordings():
        for start, end in _places(wording, message):
            own[start:end] = [True] * (end - start)
    kept = []
    for is_own, run in groupby(zip(own, message, strict=True), key=lambda pair: pair[0]):
        text = "".join(character for _, character in run)
        kept.append(text if is_own or _HARMLESS.fullmatch(text) else LEFT_OUT)
    return "".join(kept)


def _places(wording: tuple[str, ...], message: str) -> list[tuple[int, int]]:
    """Where the pieces stand, if all of them are there in order."""
    if not all(piece in message for piece in wording):
        return []
    found = re.search(".+?".join(f"({re.escape(piece)})" for piece in wording), message)
    return [found.span(number + 1) for number in range(len(wording))] if found else []


@cache
def _wordings() -> set[tuple[str, ...]]:
    """Each message, as the pieces between its values."""
    texts = [*_texts_in_source(), *map(os.strerror, errno.errorcode)]
    return {
        tuple(filter(None, _VALUE.split(first + text[1:])))
        for text in texts
        if _SEVERAL_WORDS.search(_VALUE.sub("", text))
        for first in (text[0].lower(), text[0].upper())
    }


def _texts_in_source() -> Iterator[str]:
    for package in (Path(__file__).parents[1], Path(piranha_vision.__file__).parent):
        for path in package.rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                match node:
                    case ast.Constant(str(text)):
                        yield text
                    case ast.JoinedStr(parts):
                        yield "".join(
                            str(part.value) if isinstance(part, ast.Constant) else "{}"
                            for part in parts
                        )
