"""A second reading of Piranha Panic and its variants, which checks a whole game's events and shares
no code with the product."""

from tests.rules.positions import COLOURS, SPACES, moves_by_brute_force

SYMBOLS = {colour: symbol for symbol, colour in COLOURS.items()}

# For two, three and four players: the fish to bring home, and the catch that ends it first.
TEAM_NUMBERS = {"team": [(3, 4), (4, 8), (4, 12)], "team-hard": [(4, 3), (4, 5), (4, 8)]}


def winners_of(started, home, caught):
    """As docs/playing.md tells it. `home` has a colour for each fish. None while play goes on."""
    players, variant = started["players"], started.get("variant")
    if variant in TEAM_NUMBERS:
        to_bring, too_many = TEAM_NUMBERS[variant][len(players) - 2]
        return players if len(home) >= to_bring else [] if caught >= too_many else None
    if variant == "quick" and len(players) > 2 and "head_start" not in started:
        return [p for p in players if p in home] if len(home) >= 2 else None
    to_bring = 2 if variant == "quick" else 3
    credited = [*home, started.get("head_start")]
    return [p for p in players if credited.count(p) >= to_bring] or None


def check_ending(events):
    """The game ended when it had to, and no sooner. For any die, seen or not, and with undo."""
    standing = []
    for event in events:
        if event["event"] == "undone":
            del standing[-event["facts"] :]
        else:
            standing.append(event)
    started, *rest, won = standing
    home, caught, before_move = [], 0, []
    for event in rest:
        kind = event["event"]
        # An attack that nobody saw comes in one piece with its tidying up.
        assert kind == "tidied" or winners_of(started, home, caught) is None, "it ended late"
        if kind == "amended":
            home = before_move
        elif kind == "moved":
            before_move = home
        if event.get("to") == "safe" or event.get("home") or kind == "claimed":
            home = [*home, event["player"]] if "player" in event else home
        elif "safe" in event:
            home = [colour for colour, count in event["safe"].items() for _ in range(count)]
        caught += len(event.get("eaten", ())) + (kind == "caught")
    assert won == {"event": "won", "winners": winners_of(started, home, caught)}


def check_piranha_panic(events):
    started, *rest, _ = events
    players, river, safe = started["players"], {}, dict.fromkeys(started["players"], 0)
    turn, due, before = 0, "roll", None

    def legal(player, roll):
        symbols = "".join(SYMBOLS[river[s]] if s in river else "." for s in SPACES)
        text = "/".join(symbols[i : i + 4] for i in range(0, 20, 4))
        return moves_by_brute_force(text, player, roll, safe[player])

    for event in rest:
        kind = event["event"]
        if kind == "amended":
            river, safe, turn, due = before
        while safe[players[turn % len(players)]] == 3:
            turn += 1
        player = players[turn % len(players)]
        if kind == "rolled":
            assert due in ("roll", "again")
            assert event["player"] == player
            face, before = event["face"], None
            if face == "fish":
                turn, due = turn + 1, "roll"
            elif due == "again":
                due = "attack"
            elif face == "piranha":
                due = "again"
            else:
                turn, due = (turn, int(face)) if legal(player, int(face)) else (turn + 1, "roll")
        elif kind in ("moved", "amended"):
            assert event["player"] == player
            assert (event["from"], event["to"]) in legal(player, due)
            before = dict(river), dict(safe), turn, due
            river.pop(event["from"], None)
            if event["to"] == "safe":
                safe[player] += 1
            else:
                river[event["to"]] = player
            turn, due = turn + 1, "roll"
        elif kind == "attacked":
            assert due == "attack"
            for space in event["eaten"]:
                del river[space]
            turn, due = turn + 1, "roll"
        else:
            assert kind in ("tidied", "blocked")
    check_ending(events)
