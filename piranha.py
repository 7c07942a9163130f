"""Installs the companion beside this file, and runs it: `python3 piranha.py`.

With no more words it plays. With any, it is the `piranha` command, as in `python3 piranha.py card`.
This file must be readable by a Python that is too old for the rest, so that it can say so.
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / ".installed"
OLDEST = (3, 11)
MISTAKE = 2


def refuse(sentence: str) -> None:
    print(sentence, file=sys.stderr)
    sys.exit(MISTAKE)


def works(*command: object, quietly: bool = True) -> bool:
    output = subprocess.DEVNULL if quietly else sys.stderr
    try:
        return subprocess.call(list(map(str, command)), stdout=output, stderr=output) == 0
    except OSError:
        return False


def make_environment() -> None:
    if sys.version_info < OLDEST:
        refuse("This needs Python 3.11 or later; install it from python.org, and try again.")
    if not os.access(HERE, os.W_OK):
        refuse("This folder cannot be written; copy it into your home folder, and try again.")
    afresh = [] if works(PYTHON, "-c", "") else ["--clear"]
    venv = [sys.executable, "-m", "venv", *afresh, VENV]
    # Debian's Python can lack ensurepip, and then any other pip will do.
    borrow_pip = [sys.executable, "-m", "pip", "--python", PYTHON, "install", "pip"]
    if not (works(*venv) or (works(*venv, "--without-pip") and works(*borrow_pip))):
        refuse("Python cannot make an environment; on Ubuntu, run: sudo apt install python3-venv")


def install() -> None:
    """Again after an upgrade, a move of this folder or an install that was cut off."""
    wanted = hashlib.sha256(os.fsencode(HERE) + (HERE / "pyproject.toml").read_bytes()).hexdigest()
    if STAMP.exists() and STAMP.read_text() == wanted and works(PYTHON, "-c", ""):
        return
    print("Installing the game into .venv; this takes a minute or two.", file=sys.stderr)
    if not works(PYTHON, "-m", "pip", "--version"):
        make_environment()
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    # Piper, the natural voice, is not built for every computer, and the game can do without it.
    has_piper = works(*pip, "--only-binary", "piper-tts,onnxruntime", "-e", f"{HERE}[piper]")
    if not has_piper and not works(*pip, "--editable", HERE, quietly=False):
        refuse("The install failed, as the lines above say; check the internet, and try again.")
    STAMP.write_text(wanted)


def main() -> None:
    if not (HERE / "pyproject.toml").exists():
        refuse("This file needs the rest of its folder; unpack the whole download first.")
    try:
        install()
    except KeyboardInterrupt:
        sys.exit(130)
    command = [str(PYTHON), "-P", "-m", "piranha_firmware", *(sys.argv[1:] or ["play"])]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows cannot swap one program for another. Ctrl-C reaches both, and is the game's to handle.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
