"""What the story of Piranha Panic has to say. The comments give the sense, not the words."""

from piranha_rules.cues import Script
from piranha_rules.river.board import COLOURS

SCRIPT = Script("river_story")
line = SCRIPT.flourish
COUNTS = range(1, 13)

# The piranhas. They boast, and they complain, but they have nothing to say about a catch.
TAUNT = SCRIPT.character("taunt")  # their face has been rolled
GRUMBLE = SCRIPT.character("grumble")  # they caught nobody

# Remarks. The comeback and the narrow escape are in the river's own script.
ALL_AT_THE_TOP = line("all_at_the_top")  # everyone has a fish one step from home
NECK_AND_NECK = line("neck_and_neck")  # everyone needs just one more fish
CAUGHT_AGAIN = line("caught_again", colour=COLOURS)  # the very same fish
HOME_AT_LAST = line("home_at_last", colour=COLOURS)  # a fish that had been caught is home
FEAST = line("feast")  # three or more fish in one attack
PANIC_MISSED = line("panic_missed")  # two piranha faces running, and every fish got away
NOBODY_IN = line("nobody_in")  # they attacked an empty river
FULL_ROW = line("full_row")  # four fish side by side
TRAIN = line("train", colour=COLOURS)  # three of a colour, nose to tail
THREE_TWOS = line("three_twos", player=COLOURS)  # this player's last three rolls
THREE_LITTLE_FISH = line("three_little_fish")  # the last three rolls

# The recap's first sentence, about the game
WERE_ALL_AT_THE_TOP = line("were_all_at_the_top")
WAS_CAUGHT_AGAIN = line("was_caught_again", colour=COLOURS)
HAD_A_FEAST = line("had_a_feast")
PANIC_HAD_MISSED = line("panic_had_missed")
HAD_A_FULL_ROW = line("had_a_full_row")
CAUGHT_IN_ALL = line("caught_in_all", count=COUNTS)
CAUGHT_NONE = line("caught_none")  # although they attacked
ATTACKS_IN_ALL = line("attacks_in_all", count=COUNTS)
NO_ATTACK = line("no_attack")
HAD_A_PANIC = line("had_a_panic")
LITTLE_FISH_IN_ALL = line("little_fish_in_all", count=COUNTS)  # was rolled so often
WHAT_A_GAME = line("what_a_game")  # when nothing else is known

# Its second, about the result
WON_FROM_BEHIND = line("won_from_behind", player=COLOURS)
WON_NARROWLY = line("won_narrowly", player=COLOURS)  # another was one good roll from winning
WON_UNCAUGHT = line("won_uncaught", player=COLOURS)  # although others were caught
WON_AFTER_BITES = line("won_after_bites", player=COLOURS)  # lost two or more fish on the way
WON_WITH_TWOS = line("won_with_twos", player=COLOURS)  # rolled the most of them
SWAM_HOME = line("swam_home", player=COLOURS)
HOME_TOGETHER = line("home_together", count=COUNTS)  # a team
WON_TOGETHER = line("won_together")  # a tie: each winner has a fish home
TO_THE_END = line("to_the_end")  # when nothing else can be said

# For a child who lost
SO_CLOSE = line("so_close", player=COLOURS)  # one good roll from winning
FIRST_HOME = line("first_home", player=COLOURS)  # had the game's first fish home
FISH_HOME = line("fish_home", player=COLOURS, count=(1, 2))
ESCAPED = line("escaped", player=COLOURS)  # had a narrow escape
WAS_IN_FRONT = line("was_in_front", player=COLOURS)
KEPT_GOING = line("kept_going", player=COLOURS)  # was caught, and swam again
MOST_TWOS = line("most_twos", player=COLOURS)
STAYED = line("stayed", player=COLOURS)  # played to the end
