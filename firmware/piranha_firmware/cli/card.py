"""`piranha card`"""

import io
from collections.abc import Callable
from pathlib import Path

import click

from piranha_firmware.backups.saving import write_backup
from piranha_firmware.card import parcel
from piranha_firmware.card.drive import BootDrive, find_drive
from piranha_firmware.card.hook import check_room_for_hook, set_hook
from piranha_firmware.card.program import VERSION
from piranha_firmware.cli.options import ANY_PATH, Home, with_home
from piranha_firmware.errors import UserError
from piranha_firmware.text import reason
from piranha_firmware.translation import translate
from piranha_rules.text import Text


@click.command("card")
@click.argument("given", metavar="[DRIVE]", type=ANY_PATH, required=False)
@click.option("--yes", is_flag=True, help="Write to the drive without asking.")
@click.option(
    "--home-network/--no-home-network",
    default=None,
    help="Let paired phones at home open the Pi's page. [default: yes]",
)
@click.option(
    "--natural-voice/--no-natural-voice",
    default=None,
    help="Add Piper, which is under the GPL. [default: on a new Pi with 1 GB of memory]",
)
@click.option("--amplifier/--no-amplifier", default=None, help="Switch on a MAX98357A board.")
@with_home
def card(given: Path | None, yes: bool, home: Home, **choices: bool | None) -> None:
    """Prepare a Pi's card, so that the Pi installs or upgrades itself.

    On a used card, an option that is left out keeps its earlier answer.
    """
    language = home.settings.sound.language

    def tell(text: str) -> None:
        click.echo(translate(text, language))

    try:
        drive = find_drive(given)
        check_room_for_hook(drive)
        parcel.check_is_no_step_back(drive)
        tell(Text("The Pi's card is {drive} ({system}).", drive=drive.path, system=drive.system))
        files = _gather(drive, home, choices, tell)
        if not (yes or _agrees(translate(Text("Write to this drive? [y/N]"), language))):
            raise UserError(Text("Nothing was written."))
        _write(drive, files)
    except UserError as error:
        raise UserError(translate(error.args[0], language)) from None
    tell(
        Text(
            "The card is ready. Eject it, put it in the Pi, and plug in the speaker and then the "
            "power. If the Pi never says hello, read piranha-log.txt on this drive."
        )
    )


def _gather(
    drive: BootDrive, home: Home, choices: dict[str, bool | None], tell: Callable[[str], None]
) -> dict[str, bytes]:
    """Says what will go on the drive, and what the owner should know before it does."""
    family = {}
    if parcel.wants_the_family(drive):
        tell(Text("The Pi will install version {version}.", version=VERSION))
        outcome = write_backup(home.folder, backup := io.BytesIO(), home.settings_path)
        family[parcel.FAMILY] = backup.getvalue()
        tell(
            Text(
                "It gets this computer's settings, games ({games}) and taught toys ({toys}).",
                games=outcome.contents.games,
                toys=len(outcome.contents.toys),
            )
        )
        for note in outcome.notes:
            tell(note)
        if choices["home_network"] is None:  # with no screen, it has no other way to show its page
            choices = choices | {"home_network": True}
    else:
        tell(Text("The Pi will change to version {version}, and keep its data.", version=VERSION))
    if choices["home_network"]:
        tell(Text("Phones at home can open its page, once paired by a code that it speaks."))
    options = [
        f"--{'' if wanted else 'no-'}{name.replace('_', '-')}"
        for name, wanted in sorted(choices.items())
        if wanted is not None
    ]
    files = parcel.pack(home.settings.sound.language, options)
    if not drive.is_used and not drive.has_wifi:
        tell(Text("Imager was given no Wi-Fi, so the Pi will need a network cable."))
    if not drive.is_used and "lines/starting.wav" not in files:
        tell(Text("This computer has no espeak-ng, so the Pi is silent until it has fetched one."))
    return files | family


def _agrees(question: str) -> bool:
    try:
        answer: str = click.prompt(question, default="", show_default=False, prompt_suffix=" ")
    except click.Abort:  # also when there is no keyboard
        return False
    return answer.strip().lower() in ("y", "yes", "j", "ja")


def _write(drive: BootDrive, files: dict[str, bytes]) -> None:
    try:
        parcel.put(drive, files)
        set_hook(drive)
    except OSError as error:
        raise UserError(
            Text(
                "The drive {drive} cannot be written: {reason}.",
                drive=drive.path,
                reason=reason(error),
            )
        ) from None
