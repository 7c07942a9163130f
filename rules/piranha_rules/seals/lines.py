"""Everything that "I want fish!" has to say. The comments give the sense, not the words."""

from piranha_rules.cues import Script
from piranha_rules.seals.house import KEEPERS, MAX_FISH, SEAL_COLOURS

SCRIPT = Script("seals")
line, rule = SCRIPT.line, SCRIPT.rule
_FISH = range(MAX_FISH + 1)

# Setting up. Each of the six steps ends by asking for a tap.
TITLE = line("title")  # asks: shall we feed the seals?
JOIN = line("join")  # everyone gets an animal name: tap when you hear one you like
MATCH_COMPARTMENTS = line("match_compartments")  # each colour's compartment under its seal
OPEN_MOUTHS = line("open_mouths")
COUNT_FISH = line("count_fish", count=_FISH)  # put this many fish beside the box
MIX_TILES = line("mix_tiles")  # face down
DRAW_TILES = line("draw_tiles")  # take one each, peek, keep it secret
SPARES_AWAY = line("spares_away")  # spare tiles into the lid, unseen
ATE_FISH_LAST = line("ate_fish_last")  # who ate fish last? they start
TALLEST = line("tallest")  # then the tallest starts: who is it?
GOAL = rule("goal")  # the secret seal with the most fish wins
SOLO_GOAL = rule("solo_goal")  # your seal needs more than every other seal

# Turns
OPEN = line("open", seal=SEAL_COLOURS)  # "Red! Open the red seal's mouth."
SHUT = line("shut", seal=SEAL_COLOURS)
FEED_ANY = line("feed_any")  # a fish! feed a seal whose mouth is open, then shut it
FEED_THIS = line("feed_this", seal=SEAL_COLOURS)  # a fish! feed this seal, then shut its mouth
NONE_OPEN = line("none_open")  # a fish, but every mouth is shut
FOR_ME = line("for_me")  # the computer: I cannot do it myself
WHICH_FED = line("which_fed")  # no camera: which seal did you feed?
THIS_SEAL = line("this_seal", seal=SEAL_COLOURS)  # asks, in a list: the red seal?
YUM = SCRIPT.character("yum")  # a seal enjoys its fish; never says how many it has had
FEW_LEFT = line("few_left")  # only one fish is left beside the box
HINT = line("hint")  # peek at your tile, and feed your own seal if its mouth is open
HOW_MOUTHS_WORK = rule("how_mouths_work")  # follows OPEN or SHUT: the die picks the seal
MUST_FEED = rule("must_feed")  # follows FEED_ANY: even a seal that is not yours

# Wrong mouths
WRONG_MOUTH = line("wrong_mouth")  # kindly: another mouth has moved
ONE_SEAL_ONLY = line("one_seal_only")  # just one seal is fed in a turn
WENT_IN = line("went_in", seal=SEAL_COLOURS)  # asks: did a fish go into this seal?
NONE_WENT_IN = line("none_went_in")  # asks: or did none?
STILL_COUNTS = line("still_counts")  # a swallowed fish cannot come out, so it counts
ALREADY_FED = line("already_fed")  # likewise, and it was this turn's fish
OPEN_AGAIN = line("open_again", seal=SEAL_COLOURS)
SHUT_AGAIN = line("shut_again", seal=SEAL_COLOURS)

# The ending
RUN_OUT = line("run_out")  # asks, when no feeding comes: or have the fish run out?
ALL_GONE = line("all_gone")  # asks: are all the fish gone?
SOME_LEFT = line("some_left")  # asks: are there still some fish?
KEEP_FEEDING = line("keep_feeding")  # then we play on
LIFT_BOARD = line("lift_board")  # lift the board off, then tap
COUNT_SEAL = line("count_seal", seal=SEAL_COLOURS)  # count this seal's fish with me
COUNT = line("count", count=_FISH)  # one number, counted along
IS_THAT = line("is_that", count=range(1, MAX_FISH + 1))  # asks: has the pile so many?
ONE_MORE = line("one_more")  # asks: is there another fish?
ONE_FEWER = line("one_fewer")  # asks: is a fish missing?
IS_EMPTY = line("is_empty", seal=SEAL_COLOURS)  # asks: has this seal no fish?
ANY_FISH = line("any_fish")  # asks: or is there a fish?
SEAL_ATE = line("seal_ate", seal=SEAL_COLOURS, count=range(1, MAX_FISH + 1))
SEAL_ATE_NONE = line("seal_ate_none", seal=SEAL_COLOURS)
TURN_TILE = line("turn_tile", player=KEEPERS)  # turn over this player's tile: which seal is it?
OWNER = line("owner", player=KEEPERS, seal=SEAL_COLOURS)  # so this is that player's seal
SEALS_WIN = line("seals_win")  # alone, and another seal ate as much or more: well played

# The real die, with which it cannot count the fish
TAP_AT_THE_END = line("tap_at_the_end")  # tap when the last fish is gone
LIFT_AND_COUNT = line("lift_and_count")  # asks: lift the board, count, then tap
ATE_MOST = line("ate_most", player=KEEPERS)  # asks: has no player more than this one?
ATE_MORE = line("ate_more")  # asks, alone: did your seal beat every other?
ATE_FEWER = line("ate_fewer")  # asks: or has another player more?
ATE_NO_MORE = line("ate_no_more")  # asks, alone: or did another seal eat as many?

# The menu
SKIP = line("skip", player=KEEPERS)  # asks: skip this player's turn?
LEAVE = line("leave", player=KEEPERS)  # asks: is this player leaving the game?
LEFT = line("left", player=KEEPERS)  # goodbye to them
TAKE_TILE = line("take_tile")  # to a late player: take a spare tile, and peek
