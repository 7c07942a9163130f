"""`Host`, and the scenes that took one. Each function is given the module of its name.

A Host is today's TableState, with every attribute that it had forwarded to that attribute's owner.
"""

from enum import StrEnum
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from piranha_firmware._old_names.adapters import define, forward, old_keywords

_OWNERS = {
    "senses": "moment now_s parts sight can_watch",
    "dialogue": "step choices asking last_press_s speaking heard quiet_s heard_s pressed "
    "about_to_tap tapped answer",
    "game": "toy playing earlier tray_was_cleared attack hint_wanted last_roll_s",
}


class Offer(StrEnum):
    PLAY_ON = "play_on"
    CARRY_ON = "carry_on"
    CONFIRM = "confirm"


def config(module: Any) -> None:
    old_keywords(module.TableConfig, shelf="games")
    forward(module.TableConfig, shelf="games")


def state(module: Any) -> None:
    from piranha_firmware.table._names import SceneName

    def named(scene: str) -> str:
        """A program may have scenes of its own."""
        return SceneName(scene) if scene in list(SceneName) else scene

    def begin(self: Any, moment: Any) -> None:
        self.senses.begin(moment)
        self.dialogue.listen()

    def set_scene(self: Any, scene: str) -> None:
        self.dialogue.scene = named(scene)

    def set_record(self: Any, record: Any) -> None:
        self.game.record = record
        self.dialogue._explains_rules = bool(record and record.started.first_game)

    cls = module.TableState
    old_keywords(cls, house="config")
    for owner, names in _OWNERS.items():
        forward(cls, **{name: f"{owner}.{name}" for name in names.split()})
    forward(cls, house="config", effects="dialogue._effects", just_won="game._just_won")
    forward(cls, carrying_on="senses._doing_without_camera", lever_tipped="lever.may_be_tipped")
    cls.scene = property(lambda self: self.dialogue.scene, set_scene)
    cls.record = property(lambda self: self.game.record, set_record)
    cls.begin = begin
    cls.enter = lambda self, scene, step="": self.dialogue.enter(named(scene), step)
    cls.offer = lambda self, choices, asking="": self.dialogue.offer(choices, asking)
    cls.say = lambda self, *speech: self.dialogue.say(*speech)
    cls.remind = lambda self, *speech: self.dialogue.remind(*speech)
    cls.prompted = lambda self, line: self.dialogue.prompted(line)
    cls.say_again = lambda self: self.dialogue.say_again()
    cls.hush = lambda self: self.dialogue.hush()
    cls.do = lambda self, effect: self.dialogue.do(effect)
    cls.use_toy = lambda self, game: self.game.use_toy(game)
    cls.take_up = lambda self, record: self.game.take_up(record)
    cls.witness = lambda self, facts: self.game.witness(facts)
    cls.keep = lambda self, facts: self.game.keep(facts)
    cls.undo = lambda self: self.game.undo()


def host(module: Any) -> None:
    from piranha_firmware.table._state.dialogue import CALM_DOWN_EVERY_S
    from piranha_firmware.table._state.game import Attacking
    from piranha_firmware.table._state.senses import STALE_SIGHT_S

    define(module, Host=module.TableState, Attacking=Attacking)
    define(module, STALE_SIGHT_S=STALE_SIGHT_S, CALM_DOWN_EVERY_S=CALM_DOWN_EVERY_S)


def table(module: Any) -> None:
    old_keywords(module.Table, house="config")
    forward(module.Table, host="state")


def _today(module: Any) -> Any:
    """The module's names, before old ones replace them."""
    return SimpleNamespace(**vars(module))


def _parts(host: Any) -> tuple[Any, Any, Any]:
    return host.senses, host.dialogue, host.game


def orders(module: Any) -> None:
    new = _today(module)
    define(module, check=lambda host, order: new.check(new.Situation.of(host), order))


def countdown(module: Any) -> None:
    from piranha_firmware.table._state.senses import FRESH_S
    from piranha_firmware.table.inputs import View

    new = _today(module)
    define(
        module,
        FRESH_S=FRESH_S,
        can_warn=lambda host: host.lever.can_warn,
        can_pull=lambda host: host.lever.can_pull,
        in_clear_view=lambda host: host.sight.view is View.CLEAR and host.senses.hands_are_away,
        countdown=lambda host, is_safe, *, watched: new.countdown(
            host.senses, host.dialogue, host.lever, is_safe, watched=watched
        ),
        stroke=lambda host, movement: new.stroke(host.senses, host.dialogue, movement),
    )


def greeting(module: Any) -> None:
    new = _today(module)
    define(
        module,
        until_parts_have_started=lambda host: new.until_parts_have_started(host.senses),
        greet=lambda host: new.greet(host),
    )


def lever_set_up(module: Any) -> None:
    new = _today(module)
    define(
        module,
        may_set_up_lever=lambda host: host.game.may_set_up_lever,
        set_up_lever=lambda host: new.set_up_lever(host),
    )


def loading(module: Any) -> None:
    from piranha_firmware.table._scenes import loading as new

    class Loading(new.Loading):
        def __init__(self, host: Any, ask: Any) -> None:
            super().__init__(*_parts(host), ask)

    define(module, Loading=Loading, AGREE="loaded", GIVE_IN="by_hand")


def lobby(module: Any) -> None:
    new = _today(module)
    define(
        module,
        lobby=lambda host: new.lobby(host),
        new_game=lambda host: new.new_game(host),
        start_as_ordered=lambda host, box, seats, own_rules: new.set_up_game(
            host, box, seats, own_rules, seating_is_order=True
        ),
        start=lambda host, box, seats, own_rules: new.start(host, box, seats, own_rules),
    )


def menu(module: Any) -> None:
    new = _today(module)
    define(
        module,
        menu=lambda host: new.menu(host),
        can_undo=lambda host: host.game.can_undo,
        switch_off=lambda host: new.switch_off(host.dialogue),
    )


def play(module: Any) -> None:
    new = _today(module)
    define(
        module,
        APPLAUSE_S=import_module("piranha_firmware.table._scenes.ending").APPLAUSE_S,
        play=lambda host: new.play(host),
        stand_lever_up=lambda host: new.stand_lever_up(host.dialogue, host.game, host.lever),
        resume=lambda host: new.resume(host),
        restore=lambda host, also_fine=(): new.restore(*_parts(host), also_fine),
    )


def release(module: Any) -> None:
    new = _today(module)
    old_keywords(module.Attack, host="table")
    define(module, release=lambda host, ask, *, expected: new.release(host, ask, expected=expected))


def teaching(module: Any) -> None:
    new = _today(module)
    define(module, teach=lambda host, box: new.teach(*_parts(host), box))


def turn(module: Any) -> None:
    new = _today(module)
    define(
        module,
        roll=lambda host, ask: new.roll(*_parts(host), ask),
        arrange=lambda host, ask, hint=(): new.arrange(*_parts(host), ask, hint),
        decide=lambda host, ask: new.decide(host.dialogue, ask),
    )


def vigil(module: Any) -> None:
    from piranha_firmware.table._scenes import tray

    class Steady(tray.Steady):
        def __init__(self, host: Any) -> None:
            super().__init__(host.senses)

    class Vigil(tray.TrayMonitor):
        def __init__(self, host: Any, watch: Any, prompt: Any, hint: Any = ()) -> None:
            super().__init__(*_parts(host), watch, prompt, hint)

    define(module, Steady=Steady, Vigil=Vigil, Offer=Offer)


def waiting(module: Any) -> None:
    from piranha_firmware.table._scenes import waiting as new

    class Patience(new.Nudger):
        def __init__(self, host: Any, times: int = 1) -> None:
            super().__init__(host.dialogue, times)

    forward(Patience, run_out="is_due")
    define(
        module,
        NO="no",
        Patience=Patience,
        until_heard=lambda host, then_s=0.0: new.until_heard(host.dialogue, then_s),
        nap=lambda host: new.nap(host.dialogue),
        choose=lambda host, choices, *, declinable=True: new.choose(
            host.dialogue, choices, declinable=declinable
        ),
        confirm=lambda host, question: new.confirm(host.dialogue, question),
        wait_for_chore=lambda host, *speech: new.wait_for_chore(host.dialogue, *speech),
        wait_for_tap=lambda host, question, key="yes", lead=(), patience_times=1: new.wait_for_tap(
            host.dialogue, question, key, lead, patience_times
        ),
        insist=lambda host, choices, prompt=(): new.insist(host.dialogue, choices, prompt),
    )
