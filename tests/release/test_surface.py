"""Everything that the release offered is still offered. Never edit `surface.txt` to pass."""

import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests.release.promise import broken_in_command, broken_in_module, read_surface
from tests.release.write_surface import PACKAGES, commands, routes

RELEASED = read_surface(Path(__file__).with_name("surface.txt").read_text(encoding="utf-8"))


@pytest.mark.parametrize("package", PACKAGES)
def test_every_python_name(package):
    broken = {
        heading: broken_in_module(heading.removeprefix("module "), entries)
        for heading, entries in RELEASED.items()
        if heading.startswith(f"module {package}")
    }
    assert broken
    assert [f"{heading}: {entry}" for heading in broken for entry in broken[heading]] == []


@pytest.mark.parametrize("command", [name for name in RELEASED if name.startswith("command")])
def test_every_option(command):
    assert broken_in_command(RELEASED[command], commands()[command]) == []


def test_every_route():
    assert set(RELEASED["routes"]) - set(routes()) == set()


@pytest.fixture
def keeps(tmp_path, monkeypatch):
    """Whether a module with this source still offers an entry."""
    monkeypatch.syspath_prepend(tmp_path)

    def check(entry, source):
        (tmp_path / "piranha_later.py").write_text(f"import enum\n{source}\n")
        import_module("piranha_later")
        return not broken_in_module("piranha_later", [entry])

    yield check
    sys.modules.pop("piranha_later", None)


@pytest.mark.parametrize(
    ("entry", "source"),
    [
        ("constant A", "B = 1"),
        ("class C", "C = 1"),
        ("class C(a)", "class C: ..."),
        ("def f()", "f = 1"),
        ("def f(a)", "def f(b): ..."),
        ("def f(a)", "def f(a, b): ..."),
        ("def f(a)", "def f(*, a): ..."),
        ("def f(a)", "def f(a, /): ..."),
        ("def f(a, b)", "def f(b, a): ..."),
        ("def f(a, b=...)", "def f(a, b): ..."),
        ("def f(a, b=...)", "def f(a, c=0, b=0): ..."),
        ("def f(*, a=...)", "def f(): ..."),
        ("def f(*a)", "def f(a=()): ..."),
        ("def f(**a)", "def f(a=()): ..."),
        ("def C.f(a)", "class C:\n def f(a): ..."),
        ("def C.__call__()", "class C: ..."),
        ("attribute C.a", "class C:\n def f(self, other): other.a = self.a"),
        ("member E.A = 'a'", "class E(enum.Enum): B = 'a'"),
        ("member E.A = 'a'", "class E(enum.Enum): A = 'b'"),
    ],
)
def test_a_broken_promise_is_caught(keeps, entry, source):
    assert not keeps(entry, source)


@pytest.mark.parametrize(
    ("entry", "source"),
    [
        ("def f(a, *, b)", "def f(a=0, c=0, b=0, *, d=0): ..."),
        ("def f(a, /)", "def f(b): ..."),
        ("class C(a)", "class D:\n def __init__(self, a): ...\ndef __getattr__(name): return D"),
        ("def C.f(a)", "class C:\n def g(self, a): ...\n f = g"),
        ("attribute C.a", "class C: a = property()"),
        ("attribute C.a", "class B:\n def f(self): self.a, self.b = 1, 2\nclass C(B): ..."),
        ("member E.A = 'a'", "class E(enum.Enum): B = A = 'a'"),
    ],
)
def test_a_promise_may_be_kept_in_another_way(keeps, entry, source):
    assert keeps(entry, source)


def test_a_command_may_not_lose_an_option_or_demand_one():
    released = ["flag --off", "option --data", "required --data"]
    today = ["option --off", "option --data", "option --pin", "required --pin"]
    assert broken_in_command(released, today) == ["flag --off", "required --pin"]
