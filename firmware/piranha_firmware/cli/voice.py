"""`piranha voice`: the natural voice, the lines, and a sound test."""

import contextlib
import time
from pathlib import Path

import click

from piranha_firmware.cli.options import ANY_PATH, Home, with_home
from piranha_firmware.clock import SteadyClock
from piranha_firmware.errors import DeviceFault, UserError
from piranha_firmware.files import write_atomically
from piranha_firmware.games.registry import DEFAULT_GAME, GAMES, SCRIPTS
from piranha_firmware.table import lines as table
from piranha_firmware.table.inputs import Health
from piranha_firmware.text import reason
from piranha_firmware.voice import check_sound, open_voice
from piranha_firmware.voice.phrasebook import Phrasebook
from piranha_rules.cues import Sound, Speech
from piranha_rules.river import lines as river
from piranha_rules.river.story import lines as story

_SAMPLER: tuple[Speech, ...] = (
    (table.HELLO(), table.VOLUME()),
    (table.WHO(player="green"), Sound.TAP_NOW),
    (Sound.OPENING_THEME, table.STARTS(player="green"), table.ROLL(player="green")),
    (Sound.RATTLE, river.SWIM(colour="green", count=2), Sound.CHIME),
    (Sound.ATTACK_THEME, river.PIRANHA(), story.TAUNT()),
    (Sound.SUSPENSE, Sound.SPLASH, Sound.CHOMP, Sound.BLIP),
    (Sound.NEAR, Sound.NEARER, Sound.NEAREST, Sound.BIG_SPLASH, river.HOME(colour="green")),
    (Sound.WIN_THEME, table.WINS(player="green")),
)


@click.group()
def voice() -> None:
    """Install a voice, list the spoken lines, test the sound, or hear a whole game."""


@voice.command()
@click.argument("source", required=False, metavar="[NAME | FOLDER]")
@click.option("--quick", is_flag=True, help="Leave the sentences to be prepared during play.")
@with_home
def install(source: str | None, quick: bool, home: Home) -> None:
    """Install a Piper voice from the model hub or a folder, and prepare every sentence."""
    from piranha_firmware.voice.cache import SentenceCache
    from piranha_firmware.voice.install import DEFAULT_VOICES, install_voice, licence_notice
    from piranha_firmware.voice.piper import Piper
    from piranha_firmware.voice.repertoire import Audience, repertoire

    sound = home.settings.sound
    named = sound.voice.casefold() not in ("auto", "espeak")
    source = source or (sound.voice if named else DEFAULT_VOICES[sound.language])
    model = install_voice(source, home.folder)
    click.echo(f"Installed {model.name}.\n{licence_notice(model)}")

    cache = SentenceCache(home.folder, model, sound.speed)
    if not quick and (lacking := cache.lacking(repertoire(SCRIPTS, Audience(model.language)))):
        click.echo("You can stop this with Ctrl-C: the rest is then prepared during play.")
        with (
            contextlib.closing(Piper(model, sound.speed)) as piper,
            click.progressbar(lacking, label="Preparing sentences", show_pos=True) as sentences,
        ):
            for sentence in sentences:
                cache.put(sentence, piper.render(sentence))

    if model.language != sound.language:
        click.echo(f'To hear it, set sound.language to "{model.language}".')
    elif sound.voice.casefold() not in ("auto", model.name.casefold()):
        click.echo('To hear it, set sound.voice to "auto".')
    else:
        click.echo("Hear it with `piranha voice test`.")


@voice.command()
@click.option("--all", "every_value", is_flag=True, help="List every colour and number too.")
@with_home
def lines(every_value: bool, home: Home) -> None:
    """List each line's wording, and the name of the recording that would replace it."""
    from piranha_firmware.voice.phrasebook import every_cue
    from piranha_firmware.voice.recordings import Recordings, file_name

    phrasebook = Phrasebook(home.settings.sound.language)
    recordings = Recordings(home.folder, phrasebook.language)
    click.echo(f"Recordings go in {recordings.folder}. A star marks those that are there.")
    present, listed = recordings.files(), set()
    for cue in every_cue(SCRIPTS):
        name = file_name(cue)
        recorded = name in present or f"{cue.line.key}.wav" in present
        if every_value or name in present or cue.line not in listed:
            listed.add(cue.line)
            wordings = " | ".join(phrase.caption for phrase in phrasebook.variants(cue))
            click.echo(f"{'*' if recorded else ' '} {name:<36} {wordings}")
    for path in recordings.strays(SCRIPTS):
        click.echo(f"{path.name} is named after no line, so it is never played.", err=True)


@voice.command()
@with_home
def test(home: Home) -> None:
    """Play a few lines and every sound effect."""
    click.echo(check_sound(home.settings.sound, home.folder))
    speaker = open_voice(home.settings.sound, home.folder, SteadyClock(), SCRIPTS)
    with contextlib.closing(speaker):
        for speech in _SAMPLER:
            click.echo(speaker.say(speech))
            while speaker.speaking:
                time.sleep(0.05)
            if speaker.health is not Health.WORKING:
                raise DeviceFault(speaker.detail)


@voice.command()
@click.argument("wav", type=ANY_PATH, metavar="FILE.wav")
@click.option("--game", type=click.Choice(list(GAMES), case_sensitive=False), default=DEFAULT_GAME)
@click.option("--players", type=int, metavar="COUNT", help="[default: 2]")
@click.option("--seed", type=int, default=1, help="The same number gives the same game.")
@with_home
def render(wav: Path, game: str, players: int | None, seed: int, home: Home) -> None:
    """Save a whole simulated game as it would sound, and print what is said when."""
    from piranha_firmware.app.assemble import Plan
    from piranha_firmware.app.audible_game import audible_game
    from piranha_firmware.cli.play import check_players, wait_for_the_natural_voice
    from piranha_firmware.voice.audio import RATE_HZ, encode

    def clock_time(seconds: float) -> str:
        minutes, rest_s = divmod(round(seconds, 1), 60)
        return f"{minutes:2.0f}:{rest_s:04.1f}"

    def show(at_s: float, caption: str) -> None:
        click.echo(f"{clock_time(at_s)}  {caption}")

    if wav.suffix.lower() != ".wav" or wav.is_dir() or not wav.parent.is_dir():
        raise UserError(f"{wav} must be a name that ends in .wav, in a folder that exists.")
    plan = Plan(home.settings, only_game=game, seed=seed)
    check_players(plan, players)
    wait_for_the_natural_voice(home)
    sound = audible_game(plan, home.folder, players or 2, show)
    try:
        write_atomically(wav, encode(sound))
    except OSError as error:
        raise UserError(f"{wav} cannot be written: {reason(error)}.") from None
    click.echo(f"{clock_time(len(sound) / RATE_HZ)}  Saved as {wav}.")
