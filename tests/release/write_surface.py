"""Lists what a release offers to programs.

python tests/release/write_surface.py CHECKOUT > tests/release/surface.txt
"""

import ast
import enum
import inspect
import pkgutil
import symtable
import sys
import textwrap
from functools import cache
from importlib import import_module
from pathlib import Path
from unittest.mock import Mock

import click

PACKAGES = ("piranha_rules", "piranha_vision", "piranha_firmware")


def surface():
    """The entries under each heading."""
    modules = {f"module {module.__name__}": list(_names(module)) for module in _modules()}
    return modules | commands() | {"routes": routes()}


def commands():
    return dict(_commands(import_module("piranha_firmware.cli").piranha, "command piranha"))


def routes():
    site = import_module("piranha_firmware.web.routes").site(Mock(), Mock(), Mock(), None)
    return sorted(
        f"{method} {route.path or '/'}"
        for route in site.routes
        for method in getattr(route, "methods", ("GET", "HEAD"))  # the page's files have none
    )


def signature(owner, name):
    """As a caller sees it: without `self`. None where Python cannot tell."""
    thing = getattr(owner, name)
    try:
        found = inspect.signature(thing)
    except ValueError:
        return None
    static = isinstance(inspect.getattr_static(owner, name, None), staticmethod)
    is_method = inspect.isclass(owner) and inspect.isfunction(thing) and not static
    return inspect.signature(thing.__get__(owner)) if is_method else found


@cache
def declared(cls):
    """The methods, fields and attributes of `self` in the source of a class and of its bases."""
    names = []
    for base in cls.__mro__:
        if _is_ours(base):
            body = ast.parse(textwrap.dedent(inspect.getsource(base))).body[0].body
            names += [name for statement in body for name in _declared_by(statement)]
    return tuple(dict.fromkeys(names))


def _declared_by(statement):
    is_method = isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef)
    if is_method or isinstance(statement, ast.ClassDef):
        yield statement.name
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()) if is_method:
                yield name
            case ast.Name(name, ast.Store()) if isinstance(statement, ast.Assign | ast.AnnAssign):
                yield name


def _modules():
    for package in map(import_module, PACKAGES):
        yield package
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if "._" not in found.name:
                yield import_module(found.name)


def _names(module):
    source = Path(module.__file__).read_text(encoding="utf-8")
    symbols = symtable.symtable(source, module.__name__, "exec").get_symbols()
    for symbol in symbols:
        name = symbol.get_name()
        if name.startswith("_") or name not in vars(module):
            continue
        thing = getattr(module, name)
        passed_on = hasattr(module, "__path__") and _is_ours(thing)
        if symbol.is_assigned() or passed_on or name in getattr(module, "__all__", ()):
            yield _entry(module, name, name, "constant")
            if inspect.isclass(thing) and thing.__module__ == module.__name__:
                yield from _members(thing, name)


def _members(cls, class_name):
    for name in declared(cls):
        is_special = name.endswith("__") and inspect.isfunction(getattr(cls, name, None))
        if name in getattr(cls, "__members__", ()):
            yield f"member {class_name}.{name} = {cls[name].value!r}"
        elif not name.startswith("_") or (is_special and not name.endswith("init__")):
            yield _entry(cls, name, f"{class_name}.{name}", "attribute")


def _entry(owner, name, label, otherwise):
    thing = getattr(owner, name, None)
    # A field's default may be a function, and is still no method.
    if inspect.isclass(owner) and name in getattr(owner, "__dataclass_fields__", ()):
        return f"{otherwise} {label}"
    if inspect.isclass(thing) and _is_ours(thing):
        never_built = issubclass(thing, enum.Enum) or getattr(thing, "_is_protocol", False)
        return f"class {label}{'' if never_built else _parameters(signature(owner, name))}"
    if inspect.isfunction(inspect.unwrap(thing)) or inspect.ismethod(thing):
        return f"def {label}{_parameters(signature(owner, name))}"
    return f"{otherwise} {label}"


def _parameters(found):
    if found is None:
        return ""
    bare = [
        each.replace(annotation=each.empty, default=each.empty if is_required(each) else ...)
        for each in found.parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=...")


def is_required(parameter):
    return parameter.default is parameter.empty


def _is_ours(thing):
    return str(getattr(thing, "__module__", "")).lstrip("_").startswith("piranha_")


def _commands(command, heading, parent=None):
    context = click.Context(command, parent, **command.context_settings)
    yield heading, list(_command_entries(command, context))
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from _commands(command.get_command(context, name), f"{heading} {name}", context)


def _command_entries(command, context):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.params:
        if each in arguments:  # a caller knows only its place
            kind, names = "argument", [str(arguments.index(each) + 1)]
        else:
            kind, names = "flag" if each.is_flag else "option", each.opts + each.secondary_opts
        for name in sorted(names):
            yield f"{kind} {name}"
            yield from (f"choice {name} {choice}" for choice in getattr(each.type, "choices", ()))
            if each.multiple or each.nargs == -1:
                yield f"repeatable {name}"
        if each.required:
            yield f"required {names[0]}"
    # Not from `get_params`: click keeps the help option that it made for the first context it met.
    yield from (f"flag {name}" for name in sorted(command.get_help_option_names(context)))


if __name__ == "__main__":
    sys.path[:0] = [str(Path(sys.argv[1], part)) for part in ("rules", "vision", "firmware")]
    for heading, entries in surface().items():
        print(heading, *entries, sep="\n  ")
