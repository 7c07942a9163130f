"""The few ways in which an old name is tied to a new one."""

import inspect
from collections.abc import Callable
from functools import wraps
from operator import attrgetter
from typing import Any

Addition = Callable[[Any], None]  # is given the module


def define(module: Any, **names: object) -> None:
    """In this module alone, even if it stands in for one that has moved."""
    vars(module).update(names)


def renamed(**old_to_new: str) -> Addition:
    return lambda module: define(
        module, **{old: getattr(module, new) for old, new in old_to_new.items()}
    )


def forward(cls: type, **old_to_path: str) -> None:
    """Give a class attributes that read and write others, named by dotted paths."""

    def forwarding(path: str) -> property:
        owner, _, name = path.rpartition(".")

        def write(self: object, value: object) -> None:
            setattr(attrgetter(owner)(self) if owner else self, name, value)

        return property(attrgetter(path), write)

    for old, path in old_to_path.items():
        setattr(cls, old, forwarding(path))


def old_keywords(owner: Any, name: str = "__init__", /, **old_to_new: str) -> None:
    """Let a function, or a class's constructor, take some arguments by their old names too."""
    function = getattr(owner, name)

    @wraps(function)
    def either_way(*arguments: object, **named: object) -> object:
        for old in old_to_new.keys() & named.keys():
            named[old_to_new[old]] = named.pop(old)
        return function(*arguments, **named)

    today, old_name = inspect.signature(function), {new: old for old, new in old_to_new.items()}
    parameters = [p.replace(name=old_name.get(p.name, p.name)) for p in today.parameters.values()]
    vars(either_way)["__signature__"] = today.replace(parameters=parameters)
    setattr(owner, name, either_way)
