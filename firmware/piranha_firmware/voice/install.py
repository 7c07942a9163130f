"""Installing a Piper voice, from the model hub or a folder: wholly, or not at all."""

import contextlib
import os
import re
import shutil
import tempfile
import time
from pathlib import Path

from piranha_firmware.errors import DeviceFault, UserError
from piranha_firmware.text import read_text, reason
from piranha_firmware.voice.catalogue import LANGUAGES
from piranha_firmware.voice.piper import (
    Model,
    Piper,
    models_folder,
    read_config,
    read_model,
    require_piper,
)

DEFAULT_VOICES = {"en": "en_US-ljspeech-medium", "de": "de_DE-thorsten-medium"}
HUB_REPOSITORY = "rhasspy/piper-voices"
MAX_MODEL_BYTES = 500_000_000
# From Piper's own list of voices, for when the hub does not hand over the model card.
_KNOWN_LICENCES = {
    "en_US-ljspeech-medium": "trained from scratch on recordings in the public domain",
    "de_DE-thorsten-medium": "trained on CC0 recordings; a copy from before late 2026 also "
    "descends from research-only ones",
}
_LONGEST_INSTALL_S = 3600
_CARD = "MODEL_CARD"
_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


def install_voice(source: str, data_folder: Path) -> Model:
    """`source` is a voice's name, a folder that holds one voice, or its .onnx file."""
    models = models_folder(data_folder)
    try:
        local = _local_model(Path(source).expanduser())
        if local is None:
            _refuse_unknown_name(source)
        require_piper()
        present = models / source / f"{source}.onnx"
        if local is None and present.is_file():
            with contextlib.suppress(UserError, DeviceFault):  # a damaged copy is fetched again
                model = _proven(present)
                present.parent.touch()  # the latest one installed is the one that speaks
                return model
        models.mkdir(parents=True, exist_ok=True)
        for cut_short in models.glob(".installing-*"):
            if abs(time.time() - cut_short.stat().st_mtime) > _LONGEST_INSTALL_S:
                shutil.rmtree(cut_short, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=".installing-", dir=models) as scratch:
            staged = _copy(local or _download(source, Path(scratch, "hub")), Path(scratch, "new"))
            target = models / _proven(staged).name
            if target.exists():
                target.rename(Path(scratch, "old"))
            staged.parent.rename(target)
        return read_model(target / staged.name)
    except DeviceFault as fault:
        raise UserError(str(fault)) from None
    except OSError as error:
        where = error.filename or models
        raise UserError(f"The voice was not installed: {reason(error)} ({where}).") from None


def licence_notice(model: Model) -> str:
    """What the voice's own card says about its licence and its origins."""
    try:
        card = read_text(model.path.with_name(_CARD), "model card", 100_000).splitlines()
    except UserError:
        card = []
    telling = re.compile(r"licen[cs]e|url|fine-?tuned|trained", re.IGNORECASE)
    quoted = [f"  {line.strip('*# ')}" for line in card if telling.search(line)]
    if not quoted and model.name in _KNOWN_LICENCES:
        return f"Licence: {_KNOWN_LICENCES[model.name]}."
    if not quoted:
        return (
            "No licence came with this voice. "
            f"Read its {_CARD} in {HUB_REPOSITORY} on the model hub before you pass it on."
        )
    caution = "A voice that was fine-tuned from another may be bound by that one's terms too."
    return "\n".join(["Its model card says:", *quoted, caution])


def _local_model(path: Path) -> Path | None:
    if not path.exists():
        return None
    found = sorted(path.glob("[!.]*.onnx")) if path.is_dir() else [path]
    if len(found) != 1 or found[0].suffix != ".onnx" or not found[0].is_file():
        raise UserError(f"{path} must be a voice's .onnx file, or a folder with exactly one.")
    if found[0].stat().st_size > MAX_MODEL_BYTES:
        raise UserError(f"{found[0]} is over {MAX_MODEL_BYTES // 10**6} MB, too large for a voice.")
    _refuse_other_language(found[0].stem, read_model(found[0]).language)
    return found[0]


def _refuse_unknown_name(name: str) -> None:
    match = _NAME.fullmatch(name)
    if not match:
        example = DEFAULT_VOICES["en"]
        raise UserError(f"{name!r} is neither a folder nor a voice's name, such as {example}.")
    _refuse_other_language(name, match[2])


def _refuse_other_language(name: str, language: str) -> None:
    if language not in LANGUAGES:
        raise UserError(f"{name} speaks {language!r}, but the lines are in {', '.join(LANGUAGES)}.")


def _download(name: str, folder: Path) -> Path:
    # The hub's faster transfer keeps a cache in the home folder, which a service's user lacks.
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    for nuisance in ("TELEMETRY", "PROGRESS_BARS", "IMPLICIT_TOKEN"):
        os.environ.setdefault(f"HF_HUB_DISABLE_{nuisance}", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise UserError("Fetching a voice needs `pip install huggingface-hub`.") from None

    locale, speaker, quality = name.split("-")
    place = f"{locale.partition('_')[0]}/{locale}/{speaker}/{quality}"

    def fetch(file: str) -> Path:
        try:
            return Path(hf_hub_download(HUB_REPOSITORY, f"{place}/{file}", local_dir=folder))
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            raise UserError(
                f"{name} could not be fetched from the model hub: "
                "check its name, the internet connection and the free disk space."
            ) from error

    fetch(f"{name}.onnx.json")
    with contextlib.suppress(UserError):
        fetch(_CARD)
    return fetch(f"{name}.onnx")


def _copy(model: Path, folder: Path) -> Path:
    folder.mkdir()
    for source in filter(Path.is_file, (model, model.with_name(_CARD))):
        shutil.copyfile(source, folder / source.name)
    # Piper reads only plain UTF-8, whatever an editor has made of the file.
    (folder / f"{model.name}.json").write_text(read_config(model), encoding="utf-8")
    for path in folder.iterdir():
        with path.open("r+b") as file:  # Windows syncs only what is open for writing
            os.fsync(file.fileno())
    return folder / model.name


def _proven(path: Path) -> Model:
    model = read_model(path)
    with contextlib.closing(Piper(model)) as piper:
        piper.render("Hello.")
    return model
