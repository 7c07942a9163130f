"""Old names for what each game now registers. Each function is given the module of its name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from piranha_firmware._old_names.adapters import define, old_keywords


@dataclass(frozen=True)
class Toy:
    game: Any
    board: str
    teaching: Callable[[Mapping[str, Any]], Mapping[str, Any]]
    check_step: Callable[..., object]
    learn: Callable[..., Any]
    showpiece: str
    guess_corners: Callable[..., Any] = lambda _pictures: None

    def box(self, settings: Any) -> Any:
        from piranha_firmware.games._registry import GAMES
        from piranha_firmware.table._config import GameConfig

        rules = GAMES[self.game.name].configured(settings.section(self.game.name)).rules
        return GameConfig(self.game, rules, self.teaching(rules))


def shelf(module: Any) -> None:
    from piranha_firmware.games._entry import Corners, Pictures

    def toy(entry: Any) -> Toy:
        spots = entry.spots()
        learning = spots.check_step, spots.learn, spots.showpiece, spots.guess_corners
        return Toy(entry.game, spots.board, entry.teaching, *learning)

    toys = {name: toy(entry) for name, entry in module.GAMES.items()}
    define(module, Toy=Toy, TOYS=toys, Corners=Corners, Pictures=Pictures)


def lines(module: Any) -> None:
    from piranha_firmware.games._seals import MOUTH_SHUT, MOUTHS_OPEN
    from piranha_rules.cues import Script

    script = Script("teach")
    script.lines += [*module.RIVER_STEPS.values(), MOUTHS_OPEN, MOUTH_SHUT]
    define(module, SCRIPT=script, MOUTHS_OPEN=MOUTHS_OPEN, MOUTH_SHUT=MOUTH_SHUT)


def notes(module: Any) -> None:
    of_games = {
        f"{game}.{rule}".rstrip("."): note
        for game, entry in module.GAMES.items()
        for rule, note in entry.notes.items()
    }
    define(module, NOTES=module._NOTES | of_games)


def stage(module: Any) -> None:
    cls, begin = module.Stage, module.Stage.__init__

    def either_way(
        self: Any, seed: int, river_rules: Any = None, seal_rules: Any = None, settings: Any = None
    ) -> None:
        if seal_rules is not None:
            settings = module.Settings(piranha=river_rules, seals=seal_rules)
        begin(self, seed, settings or river_rules)  # today's second argument is the settings

    def toy(game: str) -> property:
        return property(lambda self: self.toys[game], lambda self, t: self.toys.update({game: t}))

    cls.__init__, cls.river, cls.seals = either_way, toy("piranha"), toy("seals")


def toy_hand(module: Any) -> None:
    from piranha_firmware.games._river.hand import LEVER_HELD_S

    define(module, LEVER_HELD_S=LEVER_HELD_S)
    old_keywords(module.ToyHand, desk="api")


def toy_view(module: Any) -> None:
    define(module, toy_view=lambda stage: stage.view())
