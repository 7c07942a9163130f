"""Everything that Piranha Panic has to say. The comments give the sense, not the words."""

from piranha_rules.cues import Script
from piranha_rules.river.board import COLOURS

ROWS = ("bottom_row", "second_row", "middle_row", "fourth_row", "top_row")

SCRIPT = Script("river")
line, rule = SCRIPT.line, SCRIPT.rule

# Setting up
TITLE = line("title")  # asks: shall we play Piranha Panic?
JOIN = line("join")  # tap when you hear your fish's colour
GET_READY = line("get_ready")  # no camera: empty river and safe area, all blue, then tap
EMPTY_RIVER = line("empty_river")  # take every fish off the river
EMPTY_SAFE = line("empty_safe")  # and out of the safe area
MEANEST_FACE = line("meanest_face")  # everyone pull a piranha face; whose is meanest?
ROLL_OFF = line("roll_off")  # can't decide: the first to roll a piranha starts
GOAL = rule("goal", count=(1, 2, 3))  # first to get this many fish to the safe area wins

# A child's firsts: a label for the page, and the cheer at the end for one child or for several
FIRST_HOME = line("first_home")
FIRST_HOME_FOR = line("first_home_for", player=COLOURS)
FIRST_HOMES_FOR = line("first_homes_for", players=())
FIRST_ESCAPE = line("first_escape")  # from all four piranhas
FIRST_ESCAPE_FOR = line("first_escape_for", player=COLOURS)
FIRST_ESCAPES_FOR = line("first_escapes_for", players=())

# Rolling
ROLL_AGAIN = line("roll_again", player=COLOURS)  # after a piranha: tap to roll again
SWIM = line("swim", colour=COLOURS, count=(1, 2))  # "Two! Swim a green fish two spaces."
NUMBER = line("number", count=(1, 2))  # just the number, whoever rolled it
MAY_PASS = line("may_pass")  # house rule: or tap to stay put
PASSED = line("passed", player=COLOURS)  # chose to stay put
BLOCKED = line("blocked", player=COLOURS)  # no fish can move this time
LITTLE_FISH = line("little_fish")  # the fish face: it only says hello, no swimming
PIRANHA = line("piranha")  # the piranha face, first roll
PHEW = line("phew")  # the fish face on the second roll: no attack
# Each of these four follows a SWIM line, so it has five words at most.
HOW_TO_ENTER = rule("how_to_enter")  # new fish start on the bottom row
HOW_TO_SWIM = rule("how_to_swim")  # forward or sideways
NO_JUMPING = rule("no_jumping")  # fish never jump over fish
HOW_TO_GET_HOME = rule("how_to_get_home")  # this roll can reach the safe area
HOW_PIRANHAS_WORK = rule("how_piranhas_work")  # the second roll says how many attack
HOW_TO_START_AGAIN = rule("how_to_start_again")  # eaten fish are fine, and start again

# Moving
ONE_MORE = line("one_more")  # nudge: one more space to swim
OTHER_WAY = line("other_way")  # nudge: that way is blocked, try another
PUT_DOWN = line("put_down")  # nudge: a fish is in the air; put it down
GOT_HOME = line("got_home", colour=COLOURS)  # asks: did a fish reach the safe area?
ANY_HOME = line("any_home", colour=COLOURS)  # the same to the mover, so it can be very short
HAS_SWUM = line("has_swum", colour=COLOURS)  # asks: it is hard to see, so has it moved?
ALL_HOME = line("all_home", colour=COLOURS)  # asks again, before a win that nobody saw
HOME = line("home", colour=COLOURS)  # a fish is safe!
LAST_FISH = line("last_fish", player=COLOURS)  # only one fish to go
COMEBACK = SCRIPT.flourish("comeback", player=COLOURS)  # was far behind, now leads
SWAM_ON = line("swam_on")  # the mover changed their move; two or three words

# Steps, for corrections, hints and the computer's fish. Each is a line that says which fish, and
# then one that says what to do with it: together, twelve words at most.
MY_FISH = line("my_fish")  # the computer: I cannot move my own
PICK_ONLY = line("pick_only", colour=COLOURS)  # the only fish of this colour in the river
PICK_FRONT = line("pick_front", colour=COLOURS)  # the one nearest the piranhas
PICK_BACK = line("pick_back", colour=COLOURS)  # the one nearest the start
PICK_MIDDLE = line("pick_middle", colour=COLOURS)  # the one between the other two
PICK_BY_LEVER = line("pick_by_lever", colour=COLOURS)  # the one nearest the lever's side
PICK_FAR_SIDE = line("pick_far_side", colour=COLOURS)  # the one furthest from it
STEP = line("step", count=(1, 2, 3, 4))  # move it forward so many spaces
STEP_BACK = line("step_back", count=(1, 2, 3, 4))
STEP_TO_LEVER = line("step_to_lever", count=(1, 2, 3))
STEP_FROM_LEVER = line("step_from_lever", count=(1, 2, 3))
STEP_HOME = line("step_home")  # hop it into the safe area
TAKE_OFF = line("take_off")  # it goes off the river
FETCH = line("fetch", colour=COLOURS)  # find a fish of this colour that is off the river
PUT_IN_ROW = line("put_in_row", row=ROWS)  # put it anywhere in this row
PUT_BEHIND = line("put_behind", colour=COLOURS)  # put it just behind the only fish of this colour
# These are a whole step each.
PICK_NEW = line("pick_new", colour=COLOURS, count=(1, 2))  # bring one on, as far as this row
ANY_FORWARD = line("any_forward", colour=COLOURS, count=(1, 2))  # unseen: any fish, forward
FETCH_FROM_SAFE = line("fetch_from_safe", colour=COLOURS)  # take one out of the safe area
PUT_BACK = line("put_back")  # after an undo: any fish that moved goes back
FLIP_BACK = line("flip_back")  # flip the spaces back to blue

# Why a position is wrong, kindly. A step follows.
DIAGONAL = line("diagonal")
BACKWARD = line("backward")
SIDEWAYS = line("sideways")  # house rule: forward only
JUMPED = line("jumped")
TOO_FAR = line("too_far", count=(1, 2))  # the roll was only this
BOTTOM_ROW_COUNTS = line("bottom_row_counts")  # a new fish went one space too far
SOMEONE_ELSES = line("someone_elses", colour=COLOURS)  # this turn is for fish of this colour
TWO_FISH = line("two_fish")  # only one fish swims in a turn
MISSING = line("missing", colour=COLOURS)  # a fish of this colour has fallen off
NOT_HOME_YET = line("not_home_yet", colour=COLOURS)  # or has been put into the safe area
ROLL_FIRST = line("roll_first")  # a fish swam before the roll
OUT_OF_PLACE = line("out_of_place")  # no blame: the river is not as I remember it
NOT_MY_MOVE = line("not_my_move")  # the computer's fish wanted to go elsewhere
NOT_PLAYING = line("not_playing", colour=COLOURS)  # nobody has this colour
NOT_YOUR_TURN = line("not_your_turn", player=COLOURS)  # it is this player's
FISH_MEANS_REST = line("fish_means_rest")  # a fish swam on the fish face
PIRANHAS_FIRST = line("piranhas_first")  # a fish swam on the piranha face

# The safe area is not as the record has it
NOT_SAFE_YET = line("not_safe_yet", colour=COLOURS)  # take one of this colour out
BACK_TO_SAFE = line("back_to_safe", colour=COLOURS)  # put one of this colour back in
SAFE_HAS_MORE = line("safe_has_more")  # the same two, when the colours cannot be told
SAFE_HAS_FEWER = line("safe_has_fewer")

# The real die
NO_SUCH_THROW = line("no_such_throw")  # further than any face allows
WHOSE_FISH = line("whose_fish", colour=COLOURS)  # asks: is the new fish of this colour?
RECOGNISED = line("recognised", colour=COLOURS)  # no blame: I had that fish wrong
WAS_CAUGHT = line("was_caught", colour=COLOURS)  # asks: did the piranhas get one?
PIRANHAS_COMING = line("piranhas_coming")  # the players have begun to load
READY_TO_PULL = line("ready_to_pull")  # asks: lever up, hands back, tap, and I pull
NO_SUCH_LOAD = line("no_such_load", count=(1, 2, 3, 4))  # no face sends that many; it counts

# Attacks
LOAD = line("load", count=(1, 2, 3, 4))  # "Two piranhas! Put them in the slots."
PANIC = line("panic")  # two piranha faces running: Piranha Panic!
LOAD_MORE = line("load_more", count=(1, 2, 3))  # put in this many more
LOAD_FEWER = line("load_fewer", count=(1, 2, 3))  # take this many out
LOADED = line("loaded", count=(1, 2, 3, 4))  # asks: this many in, and all hands back? then tap
MISCOUNTED = line("miscounted", count=(1, 2, 3, 4), wanted=(1, 2, 3, 4))  # but it counts
EATEN = line("eaten", colour=COLOURS, count=(1, 2, 3))  # this many fish of this colour
ALL_MISSED = line("all_missed")  # nobody was eaten
NARROW_ESCAPE = SCRIPT.flourish("narrow_escape", colour=COLOURS)  # a piranha came up beside it
EATEN_UNSEEN = rule("eaten_unseen")  # no camera: any eaten fish start again
YOUR_PULL = line("your_pull", player=COLOURS)  # the child who rolled pulls the lever
PULL_FOR_ME = line("pull_for_me")  # the same, when the computer rolled
THROWER_PULLS = line("thrower_pulls")  # and when nobody saw who threw
TIDIED = line("tidied")  # asks: tap when every space is blue

# Variants
_TEAM_COUNTS = tuple(range(1, 13))
TEAM_GAME = line("team_game")  # asks: all together, against the piranhas?
HARD_TEAM_GAME = line("hard_team_game")  # asks
QUICK_GAME = line("quick_game")  # asks
TEAM_CHOSEN = line("team_chosen")  # confirms the choice
HARD_TEAM_CHOSEN = line("hard_team_chosen")
QUICK_CHOSEN = line("quick_chosen")
FIRST_TO = line("first_to", count=(1, 2, 3))  # the first with this many fish home wins
FIRST_TWO_HOME = line("first_two_home")  # the first two fish home win, of any colour
HEAD_START = line("head_start", player=COLOURS, count=(1, 2))  # needs only this many
REALLY_HOME = line("really_home", colour=COLOURS)  # as ALL_HOME, where fewer fish win
TEAM_GOAL = line("team_goal", count=_TEAM_COUNTS)  # all together: bring this many home
APPETITE = line("appetite", count=_TEAM_COUNTS)  # before the piranhas have caught this many
TEAM_TO_GO = line("team_to_go", count=_TEAM_COUNTS)  # this many more to bring home
PIRANHAS_TO_GO = line("piranhas_to_go", count=_TEAM_COUNTS)  # they win with this many more
CHEER_THEM_ON = line("cheer_them_on", player=COLOURS)  # all their fish are home, so no more turns
CAUGHT_ANY = line("caught_any")  # asks, with no camera: was a fish caught?
CAUGHT_ANOTHER = line("caught_another")  # asks
REALLY_CAUGHT = line("really_caught")  # asks again, before a loss that nobody saw
TEAM_WINS = line("team_wins")
PIRANHAS_FULL = line("piranhas_full")  # the piranhas win; nobody is to blame, and no fish is hurt

# After a correction in the middle of a move
SWUM_THIS_ROLL = line("swum_this_roll", colour=COLOURS)
STILL_TO_SWIM = line("still_to_swim")  # asks: or is it still to come?

# The menu
SKIP = line("skip", player=COLOURS)  # asks: skip this player's turn?
LEAVE = line("leave", player=COLOURS)  # asks: is this player leaving the game?
LEFT = line("left", player=COLOURS)  # goodbye to them
