"""What the table says in any game. The comments give the sense, not the words.

A line that "asks" is answered by a tap for yes, or by waiting for no. The dialogue puts a
whistle after it, unless it gives a job that ends with a tap. No line is over twelve words.
"""

from piranha_firmware.table.inputs import Lapse, Veto
from piranha_rules.cues import Script
from piranha_rules.match import WINS_IN_A_MATCH

# Filled in by whichever game is being played.
PLAYERS: tuple[str, ...] = ()

SCRIPT = Script("table")
line, rule = SCRIPT.line, SCRIPT.rule

# Power on, and parts that come and go
HELLO = line("hello")
CAN_SEE = line("can_see")  # the camera works
NO_CAMERA = line("no_camera")  # no camera today: I'll call the turns and you do the looking
CAMERA_MISSING = line("camera_missing")  # there should be one: a grown-up should check it
CAMERA_UNTAUGHT = line("camera_untaught")  # a camera, but I haven't learned this toy yet
CAMERA_GONE = line("camera_gone")  # it has stopped; we play on
CAMERA_BACK = line("camera_back")
LAPSES = {lapse: line(f"phone_{lapse}") for lapse in Lapse}  # each names its cause; we play on
CAMERA_HERE = line("camera_here")  # for the first time, or after such a lapse
CAN_PULL = line("can_pull")  # the servo works: I can pull the lever
NO_LEVER = line("no_lever")  # you get to pull the lever
LEVER_GONE = line("lever_gone")
LEVER_BACK = line("lever_back")
SPEAKER_GONE = line("speaker_gone")  # seen only as a caption
SPEAKER_BACK = line("speaker_back")
BUTTON_STUCK = line("button_stuck")  # it reads as held down; tell a grown-up
STORAGE_GONE = line("storage_gone")  # I can't save the game; we play on; tell a grown-up
STORAGE_BACK = line("storage_back")
MOVES_LOST = line("moves_lost")  # the saved games were damaged; tell a grown-up
PAIRED = line("paired")  # a phone or computer is now connected

# The lobby
TAP_FOR_YES = line("tap_for_yes")  # after the whistle, tap for yes or wait for no
YES = line("yes")  # only a label, for a button on the page
NO = line("no")  # likewise
NONE_OF_THESE = line("none_of_these")  # likewise
CARRY_ON_GAME = line("carry_on_game")  # asks: finish our last game?
SAME_PLAYERS = line("same_players")  # asks: the same players again?
SAME_OTHER_WAY = line("same_other_way")  # asks: the same players, but another way to play?
NEW_GAME = line("new_game")  # asks
WHO = line("who", player=PLAYERS)  # asks, in a list: "Green?"
WHO_PLAYS = line("who_plays")  # the known children are named after it
SOMEONE_ELSE = line("someone_else")  # asks, after the first few names
SOMEONE_NEW = line("someone_new")  # asks, before the rest of them: a child with no name?
YOU_ARE = line("you_are", player=PLAYERS)  # names the seat that has just been taken
JOINED = line("joined", player=PLAYERS)  # is in
WHO_IS_NEXT = line("who_is_next", player=PLAYERS)  # who sits next, after this player?
EVERYONE_IN = line("everyone_in", player=PLAYERS)  # asks the last to join: is that everyone?
COMPUTER_JOIN = line("computer_join")  # asks: shall I play too?
COMPUTER_GENTLE = line("computer_gentle")  # asks: shall I play gently?
COMPUTER_BEST = line("computer_best")  # asks: shall I try my very best?
COMPUTER_JOINED = line("computer_joined", player=PLAYERS)  # I am this player
WANT_BRIEFING = line("want_briefing")  # asks: shall I help you set the game up?
SET_UP_AGAIN = line("set_up_again")  # no camera, same players: get the toy ready
LEVER_UP = line("lever_up")  # stand the lever up; no tap is wanted
NOT_THIS_TIME = line("not_this_time")  # a roll for who starts that missed; very short
STARTS = line("starts", player=PLAYERS)  # goes first
WELCOME_BACK = line("welcome_back")  # resuming: here's where we were
HOW_MENU_WORKS = rule("how_menu_works")  # if something goes wrong, hold the button down

# Turns
ROLL = line("roll", player=PLAYERS)  # "Green, tap to roll." Heard every turn: short and varied.
MY_ROLL = line("my_roll")  # the computer's turn
STILL_THERE = line("still_there")  # a gentle nudge; the prompt is repeated after it
HANDS_AWAY = line("hands_away")  # nudge: lean back so that I can see
ONE_TAP = line("one_tap")  # to mashing: just one little tap
SLEEPING = line("sleeping")  # I'll have a nap; tap to wake me
AWAKE = line("awake")
NEARER = line("nearer")  # a step of a correction was done, and another follows
NOT_QUITE = line("not_quite")  # the tray has changed, and is no nearer to right
PUT_RIGHT = line("put_right")  # thanks, that's right again
PLAY_ON = line("play_on")  # asks: or tap, and we play on just as things are
SPILL = line("spill")  # whoops, a lot has moved
PLAYING_ON = line("playing_on")  # all right, we play on from here
TOO_DARK = line("too_dark")  # I can't see: switch on a light
COVERED = line("covered")  # I can't see: something covers my camera
NO_TRAY = line("no_tray")  # I can't see the toy: slide it back under my camera
UNSURE = line("unsure")  # I can't quite see: nudge the pieces into their places, or more light
TAP_TO_CARRY_ON = line("tap_to_carry_on")  # asks: or tap to carry on
SEE_AGAIN = line("see_again")  # I can see where everything is again
WINS = line("wins", player=PLAYERS)
TIE = line("tie", players=PLAYERS)  # two or more share the win, perhaps with the computer
I_WIN = line("i_win")  # the computer won, graciously
WELL_PLAYED = line("well_played")  # to everyone

# Other ways to play: each of these asks
USUAL_GAME = line("usual_game")  # the published rules; most new games hear it, so very short
LIKE_LAST_TIME = line("like_last_time")
READY = line("ready")  # after a change: is that all?
HEAD_START = line("head_start")
WHOSE_HEAD_START = line("whose_head_start")  # the children are named after it
BUTTON_DIE = line("button_die")  # roll with the button again?
WHO_PULLS = line("who_pulls")  # choose who pulls the lever?
CHILDREN_PULL = line("children_pull")
SURPRISE_PULL = line("surprise_pull")
SERVO_PULLS = line("servo_pulls")
# and what has been chosen
USUAL_CHOSEN = line("usual_chosen")
HEAD_START_CHOSEN = line("head_start_chosen", player=PLAYERS)
NO_HEAD_START = line("no_head_start")
REAL_DIE_CHOSEN = line("real_die_chosen")
BUTTON_DIE_CHOSEN = line("button_die_chosen")
CHILDREN_PULL_CHOSEN = line("children_pull_chosen")
SURPRISE_PULL_CHOSEN = line("surprise_pull_chosen")
SERVO_PULLS_CHOSEN = line("servo_pulls_chosen")
ALL_RIGHT = line("all_right")  # for a variant that its game has no words for

# A child's first win
FIRST_WIN = line("first_win")  # only a label, for the page
FIRST_WIN_FOR = line("first_win_for", player=PLAYERS)
FIRST_WINS_FOR = line("first_wins_for", players=PLAYERS)
LAST_GAME = line("last_game")  # leads up to the firsts of a game that was given up

# The match
_WINS = range(1, WINS_IN_A_MATCH + 1)
HAS_WINS = line("has_wins", player=PLAYERS, count=_WINS)
WINS_EACH = line("wins_each", players=PLAYERS, count=_WINS)
I_HAVE_WINS = line("i_have_wins", count=_WINS)  # the computer's
WINS_TOGETHER = line("wins_together", count=_WINS[1:])  # games that everyone won
MATCH_OVER = line("match_over")  # somebody has five; the next game begins a new match

# The real die
REAL_DIE = line("real_die")  # asks: will you throw the toy's own die?
THROW = line("throw")  # throw your die, and I'll watch

# The lever
HANDS_OFF = line("hands_off")  # a hand lies near the loaded toy: take it right away
THING_OFF = line("thing_off")  # something else does: take it away
HANDS_BACK = line("hands_back")  # and keep them back until the lever has stopped
COUNTDOWN = line("countdown", count=(1, 2, 3))  # one number
HAND_SEEN = line("hand_seen")  # stop: I saw something move; hands back
THING_SEEN = line("thing_seen")  # stop: something is in the way
STOPPED = line("stopped")  # for want of a good look, with no hand to blame
CANCELLED = line("cancelled")  # a press stopped the countdown
TRY_AGAIN = line("try_again")  # nothing came out; once more
YOU_PULL = line("you_pull")  # you pull the lever!
PULL_NOW = line("pull_now")  # ends the countdown for a child
STILL_LOADED = line("still_loaded", count=range(1, 5))  # so the lever has not been pulled
STUCK = line("stuck")  # something is stuck
PULLED = line("pulled")  # asks: tap when the lever has been pulled
DID_YOU_PULL = line("did_you_pull")  # asks: the slots are empty; tap if it was a pull
NO_PULL_SEEN = line("no_pull_seen")  # the same with the real die, where nothing is asked
LEVER_UPRIGHT = line("lever_upright")  # asks: stand the lever up, then tap
# Why the servo stays still
_TOO_QUIET = line("too_quiet")  # I'm too quiet to warn you, so I won't move the lever
_CANNOT_SEE = line("cannot_see_to_pull")  # I can't see well enough to pull safely
VETOES = {
    Veto.BUTTON_STUCK: line("no_stop_button"),
    Veto.NO_SPEAKER: _TOO_QUIET,
    Veto.CARD_MUTED: _TOO_QUIET,
    Veto.TOO_QUIET: _TOO_QUIET,
    Veto.NETWORK: line("network_picture"),
    Veto.UNSEEN: _CANNOT_SEE,
    Veto.HAND: line("hand_near"),
    Veto.THING: line("thing_near"),
    Veto.OUT_OF_VIEW: line("out_of_view"),
    Veto.STRANGE_PICTURE: line("strange_picture"),
    Veto.LATE: _CANNOT_SEE,
}

# The menu: each of these asks
HELP = line("help")  # the first three hold up the rest, so very short
SWITCH_OFF = line("switch_off")
QUIETER = line("quieter")
LOUDER = line("louder")
UNDO = line("undo")  # go back a step?
UNDO_MORE = line("undo_more")  # go back another step?
HINT = line("hint")
SKIP_OR_LEAVE = line("skip_or_leave")
JOIN_IN = line("join_in")  # does someone want to join?
SAY_AGAIN = line("say_again")
GROWN_UPS = line("grown_ups")  # grown-up things?
TELL_ADDRESS = line("tell_address")  # the parents' page's address?
TEACH = line("teach")  # teach me the toy?
SET_UP_LEVER = line("set_up_lever")
REALLY_NEW = line("really_new")  # stop this game and start another: sure?
REALLY_OFF = line("really_off")
# and what follows them
MENU_CLOSED = line("menu_closed")  # back to it
UNDONE = line("undone")  # we've gone back a step
CORRECTED = line("corrected")  # a grown-up fixed the position
VOLUME = line("volume")  # this is how loud I am now
ADDRESS = line("address", text=())  # the page is at this address
PAIRING_CODE = line("pairing_code", text=())  # a new browser must be given this code
NO_ADDRESS = line("no_address")  # the page is not open to the home network
GOODBYE = line("goodbye")

# Teaching the toy, spoken to a grown-up
FIRST_BOOT = line("first_boot")  # asks: I'm new here; is a grown-up ready to set me up?
FINISH_SET_UP = line("finish_set_up")  # asks, last in the lobby: set up what is left?
GROWN_UP_HERE = line("grown_up_here")  # asks: that needs a grown-up; is one here?
AIM_CAMERA = line("aim_camera")  # asks: fix the camera above the toy, all in view; then tap
TEACH_INTRO = line("teach_intro")  # I take a few pictures; the printed card shows each
TEACH_NEEDS_CAMERA = line("teach_needs_camera")
TEACH_TAP = line("teach_tap")  # asks: hands away, then tap
TEACH_GOOD = line("teach_good")
TEACH_LEARNING = line("teach_learning")  # one moment
TEACH_DONE = line("teach_done")
TEACH_NO_LEVER = line("teach_no_lever")  # it is out of view, so a player will pull it
TEACH_KEPT = line("teach_kept")  # we've stopped; nothing was changed
TEACH_START_OVER = line("teach_start_over")  # we take every picture again
RINGS_WRONG = line("rings_wrong")  # the pictures are fine; the rings on the page miss the corners
RINGS_MAYBE = line("rings_maybe")  # or else the rings do
RINGS_BACK = line("rings_back")  # asks: shall I put them back?
RINGS_MOVED = line("rings_moved")  # asks: have you moved them? I'll try again
# What is wrong with a picture, and what to change
PROBLEMS = {
    problem: line(f"picture_{problem}")
    for problem in (
        *("missing", "dark", "bright", "blurred", "cropped", "close", "small"),
        *("wrong", "swapped", "moved", "hand"),
        "unsaved",  # learned, but the disk would not take it
    )
}

# Setting up the lever, spoken to a grown-up
LEVER_NEEDS_SERVO = line("lever_needs_servo")
LEVER_NEEDS_CAMERA = line("lever_needs_camera")  # to watch for hands
LEVER_NEEDS_TEACHING = line("lever_needs_teaching")  # likewise
LEVER_UNHOOK = line("lever_unhook")  # asks: unhook the link, clear the table; then tap
LEVER_HOOK = line("lever_hook")  # asks: lever upright, hook the link on, hands back; then tap
LEVER_FIND_REST = line("lever_find_rest")  # nudge until the lever is upright, link just slack
LEVER_FIND_RELEASE = line("lever_find_release")  # nudge until it has just tipped
NUDGE_ON = line("nudge_on")  # asks: a nudge this way? Repeated after each nudge, so very short
NUDGE_BACK = line("nudge_back")  # asks: a nudge the other way?
NUDGE_DONE = line("nudge_done")  # asks: is it just right?
LEVER_LIMIT = line("lever_limit")  # the servo goes no further that way
LEVER_TOO_CLOSE = line("lever_too_close")  # that is hardly different from rest; nudge more
LEVER_GO_BACK = line("lever_go_back")  # asks: hands back and tap, and the servo goes back
LEVER_CAME_BACK = line("lever_came_back")  # asks: did the lever stand up again by itself?
LEVER_STAYED = line("lever_stayed")  # asks: did it stay tipped?
LEVER_UNSEEN = line("lever_unseen")  # I could not learn where it moves
LEVER_SAVED = line("lever_saved")
