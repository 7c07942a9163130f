"""Finds what today's code no longer offers of a listed surface.

Names are looked up as a program would, so an alias or a module's `__getattr__` keeps a promise.
"""

import inspect
from functools import reduce
from importlib import import_module

from tests.release.write_surface import declared, is_required, signature

STARRED = {inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD}


def read_surface(text):
    sections = {}
    for line in text.splitlines():
        if line.startswith(" "):
            sections[next(reversed(sections))].append(line.strip())
        else:
            sections[line] = []
    return sections


def broken_in_module(name, entries):
    module = import_module(name)
    return [entry for entry in entries if not _is_offered(module, entry)]


def broken_in_command(released, today):
    """A command may ask for less than it did, but never for more."""
    gone = [entry for entry in released if entry not in today and not entry.startswith("required")]
    return gone + [
        entry for entry in today if entry not in released and entry.startswith("required")
    ]


def _is_offered(module, entry):
    kind, rest = entry.split(" ", 1)
    rest, _, value = rest.partition(" = ")
    path, _, parameters = rest.removesuffix(")").partition("(")
    *owners, name = path.split(".")
    try:
        owner = reduce(getattr, owners, module)
        if kind == "attribute":
            return hasattr(owner, name) or name in declared(owner)
        thing = getattr(owner, name)
        if inspect.ismethodwrapper(thing):  # not the class's own, but that of `type`
            return False
        if kind == "member":
            return repr(thing.value) == value
    except AttributeError:
        return False
    if not rest.endswith(")"):
        return kind != "class" or inspect.isclass(thing)
    released = inspect.signature(eval(f"lambda {parameters}: None"))
    return callable(thing) and _takes_every_call(released, signature(owner, name))


def _takes_every_call(released, today):
    old, new = released.parameters.values(), today.parameters.values()
    if not {each.kind for each in old} & STARRED <= {each.kind for each in new}:
        return False
    for by_place, by_name in _calls(released):
        try:
            landed = today.bind(*by_place, **by_name).arguments
        except TypeError:
            return False
        # Each argument is its own name, so one that lands in another parameter shows.
        if any(landed.get(name) != name for name in by_place if name in today.parameters):
            return False
    return True


def _calls(released):
    """With the fewest and the most arguments, and each split between places and names."""
    named = [each for each in released.parameters.values() if each.kind not in STARRED]
    for given in (named, list(filter(is_required, named))):
        fewest = sum(each.kind is each.POSITIONAL_ONLY for each in given)
        most = sum(each.kind is not each.KEYWORD_ONLY for each in given)
        names = [each.name for each in given]
        for split in range(fewest, most + 1):
            yield names[:split], {name: name for name in names[split:]}
