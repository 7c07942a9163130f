"""A Pi never has to compile anything: `make -C hardware check`. Needs the package index."""

import re
import subprocess
import sys

import pytest

from tests.hardware.debian_root import pip_environment
from tests.hardware.pages import HARDWARE


def resolve(python, glibc, extras, also=""):
    """The version of each package that 64-bit Raspberry Pi OS would get, from wheels alone."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "-", *extras]
    command += ["--only-binary=:all:", f"--python={sys.executable}", f"--python-version={python}"]
    command += [f"--python-platform=aarch64-manylinux_{glibc}"]
    if index := pip_environment().get("PIP_INDEX_URL"):
        command += [f"--default-index={index}"]
    result = subprocess.run(
        command, cwd=HARDWARE.parent, input=also, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return dict(re.findall(r"^([\w-]+)==(\S+)", result.stdout, re.M))


@pytest.mark.parametrize("extras", [[], ["--extra=piper"]], ids=["plain", "natural voice"])
@pytest.mark.parametrize(
    ("python", "glibc", "numpy"),
    [("3.11", "2_36", "1."), ("3.13", "2_40", "2.")],
    ids=["bookworm", "trixie"],
)
def test_everything_has_an_arm_wheel(python, glibc, numpy, extras):
    versions = resolve(python, glibc, extras)
    assert "opencv-python-headless" in versions
    assert ("piper-tts" in versions) == bool(extras)
    assert versions["numpy"].startswith(numpy)  # what apt's picamera2 was built against
