"""The loop as a browser meets it: frozen snapshots out, checked orders in."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

from piranha_firmware.errors import UserError
from piranha_firmware.games.entry import Corners
from piranha_firmware.games.registry import GAMES
from piranha_firmware.ports import Frame
from piranha_firmware.runtime.loop import Companion, Loop
from piranha_firmware.settings.file import apply_changes
from piranha_firmware.store.readers import past_games
from piranha_firmware.table.button import TapMeans
from piranha_firmware.table.inputs import USUAL_WAY, Click, Order, Press, Veto
from piranha_firmware.table.names import SceneName
from piranha_firmware.table.orders import Situation, check
from piranha_firmware.table.scenes.set_up import next_to_set_up
from piranha_firmware.table.table import Table
from piranha_firmware.web.api.answers import answers
from piranha_firmware.web.api.backups import BackupsApi
from piranha_firmware.web.api.camera_picker import CameraPicker
from piranha_firmware.web.api.children import ChildrenApi
from piranha_firmware.web.api.household import HouseholdApi
from piranha_firmware.web.api.narrators import NarratorsApi
from piranha_firmware.web.api.own_voices import OwnVoicesApi
from piranha_firmware.web.api.past_game import ReplayStep, replay
from piranha_firmware.web.api.snapshot import Snapshot
from piranha_rules.facts import REAL
from piranha_rules.game import Opening
from piranha_rules.match import match_score
from piranha_rules.text import Text
from piranha_vision import Profile

PAST_GAMES = 200

Findings = Callable[[], list[Mapping[str, str]]]


def _with_head_start(opening: Opening) -> list[str]:
    """The variants in which any pair of players could have one. "" is the published rules."""
    pairs = list(combinations(opening.players, 2))
    return [
        variant
        for variant in ("", *opening.variants)
        if any(opening.allows_head_start(variant, pair) for pair in pairs)
    ]


class PageApi:
    """Safe from any thread, and never waits for the loop. Only `_publish` reads the live table."""

    def __init__(
        self,
        loop: Loop,
        table: Table,
        folder: Path,
        findings: Findings,
        cameras: CameraPicker | None = None,
        *,
        voice_folder: Path | None = None,  # a simulator's, whose games may be in a scratch folder
    ) -> None:
        self._loop, self._folder, self._findings = loop, folder, findings
        self._own = Companion(loop, table)
        self._situation = Situation.of(table.state)
        self._last_ways, self._has_servo = table.state.game.last_ways, False
        self.cameras = cameras or CameraPicker(loop)
        self.household = HouseholdApi(loop, table, self.cameras)
        self.backups = BackupsApi(loop, folder)
        voices = voice_folder or folder
        self.children = ChildrenApi(
            loop, table.state.game, table.take_renamed, voices, is_visiting=voices != folder
        )
        self.narrators = NarratorsApi(loop, voices)
        self.own_voices = OwnVoicesApi(loop, voices, self.children)
        self._snapshot = Snapshot()
        self._signs: object = None
        loop.after_turn.append(self._publish)

    @property
    def _on_show(self) -> Companion:
        return self._loop.stand_in or self._own

    def snapshot(self) -> Snapshot:
        return self._snapshot

    def frame(self) -> Frame | None:
        """The camera's newest picture and what was read in it. Asking keeps the camera on."""
        self._loop.keep_camera_on()
        return self._on_show.loop.frame

    def profile(self) -> Profile | None:
        """What has been learned of the toy in that picture."""
        return self._on_show.loop.teacher.profile

    def press(self, press: Press) -> None:
        """The page's own button."""
        self._loop.post(press)

    def order(self, order: Order, seen: int | None = None) -> None:
        """`seen` is the snapshot's occasion. Raises UserError, with the reason, for a refusal."""
        if self._loop.stand_in:
            raise UserError(Text("This is only a demonstration; stop watching to play."))
        given = order if seen is None else Click(order, seen)
        check(self._situation, given)
        self._loop.post(given)

    def adjust(self, **sound: int | bool | str | None) -> None:
        """Whatever is left out stays as it is, since another browser may have just changed it."""
        changes = {name: value for name, value in sound.items() if value is not None}
        if "voice" in changes:
            self.narrators.check_is_here(str(changes["voice"]))
        # Tried on a copy first, so that it is the browser that hears of a wrong value.
        apply_changes(self._loop.settings.current, {f"sound.{k}": v for k, v in changes.items()})
        self._loop.post(partial(self._loop.adjust_sound, **changes))

    def games(self) -> Mapping[str, Mapping[str, Any]]:
        return {
            name: {
                "players": list(game.opening().players),
                "fewest_players": game.opening().fewest_players,
                "rules": dict(game.rules),
                "steps": list(game.teaching),
                "follows_real_die": game.game.follows_real_die,
                "real_die": self._loop.settings.current.table.die == REAL,
                "variants": list(game.opening().variants),
                "head_starts": _with_head_start(game.opening()),
                "has_servo": game.game.has_lever and self._has_servo,
                "last_way": self._last_ways.get(name, USUAL_WAY),
            }
            for name, game in self._situation.games.items()
        }

    def corners(self) -> Corners | None:
        """While teaching: the toy's corner spots in the picture's pixels, dragged or guessed."""
        return self._loop.teacher.dragged_corners or self._loop.teacher.guessed_corners

    def drag_corners(self, corners: Corners) -> None:
        if self._snapshot.scene is not SceneName.TEACH:
            raise UserError(Text("Corners can be dragged only while teaching the toy."))
        if corners.keys() != set(GAMES[self._snapshot.game].spots_to_teach().corners):
            raise UserError(Text("Each of the toy's corners needs its place in the picture."))
        self._loop.teacher.drag_corners(corners)

    def past_games(self) -> list[Mapping[str, Any]]:
        """Newest first, as the store's `past_games` gives them."""
        return [*past_games(self._folder, PAST_GAMES)]

    def replay(self, game_id: int) -> list[ReplayStep]:
        return replay(self._folder, game_id, self._snapshot.language)

    def findings(self) -> list[Mapping[str, str]]:
        """The doctor's part, verdict (ok, note or fault), cause and cure. May take seconds."""
        return self._findings()

    def _publish(self) -> None:
        own = self._own.table.state
        self._situation, self._last_ways = Situation.of(own), own.game.last_ways
        self._has_servo = own.lever.has_servo
        loop, table = self._on_show.loop, self._on_show.table.state
        is_demonstration = loop is not self._loop
        record, choices = table.game.record, table.dialogue.choices
        sound = self._loop.settings.current.sound
        shown = record if record and record.game.name == table.game.toy else None
        has_lever = table.config.games[table.game.toy].game.has_lever
        plain = Snapshot(
            game=table.game.toy,
            scene=table.dialogue.scene,
            step=table.dialogue.step,
            glow=loop.glow,
            view=table.senses.sight.visibility,
            captions=tuple(loop.captions),
            parts=loop.parts(),
            language=sound.language,
            volume=sound.volume,
            brief=sound.brief,
            voice=sound.voice,
            speed=sound.speed,
            asking=table.dialogue.asking,
            tap=TapMeans.STOP if is_demonstration else table.dialogue.tap_means,
            occasion=own.occasions.now.shown,
            is_fresh=own.occasions.now.is_fresh,
            coming=tuple(table.game.coming or ()),
            revision=table.game.revision,
            renamings=self.children.renamings,
            roll_is_owed=table.game.owed_face is not None,
            to_set_up=next_to_set_up(table),
            is_demonstration=is_demonstration,
            moves_may_be_lost=self._loop.storage.store.was_damaged,
            button_is_stuck=Veto.BUTTON_STUCK in table.senses.moment.vetoes,
            why_by_hand=table.lever.why_by_hand if has_lever else None,
            household=self.household.shown(),
            offered=tuple(name for name in GAMES if own.game.is_at_hand(name)),
        )
        signs = plain, shown and shown.state, table.game.playing, choices
        if signs != self._signs:
            self._signs = signs
            label, labels = loop.rig.voice.label, answers(table.dialogue, sound.language)
            self._snapshot = replace(
                plain,
                serial=self._snapshot.serial + 1,
                board=shown.game.view(shown.state) if shown else None,
                match=match_score(shown) if shown and not is_demonstration else {},
                free_seats=table.game.free_seats,
                choices={key: label(cue) for key, cue in choices.items()},
                answers={key: label(cue) for key, cue in labels.items()},
            )
