"""What the scenes, steps and answers are called. The page reads these values."""

from enum import StrEnum, auto


class SceneName(StrEnum):
    LOBBY = auto()
    ROLL = auto()
    MOVE = auto()
    QUESTION = auto()
    ATTACK = auto()
    COUNTDOWN = auto()
    OVER = auto()
    MENU = auto()
    TEACH = auto()
    LEVER = auto()
    ASLEEP = auto()


class LeverStep(StrEnum):
    UNHOOK = auto()
    HOOK = auto()
    REST = auto()
    RELEASE = auto()
    BACK = auto()


class Answer(StrEnum):
    """To the table's own questions. A game names its own choices, and its players."""

    YES = auto()
    NO = auto()
    NEITHER = auto()
    # The lobby
    SAME = auto()
    SAME_OTHER_WAY = auto()
    NEW = auto()
    EVERYONE = auto()
    COMPUTER = auto()
    CHILD = auto()  # a known one, with their number in the list after it
    SOMEONE_ELSE = auto()
    VISITOR = auto()
    SET_UP = auto()  # offered while the toy or the lever is not set up
    # Other ways to play
    BEGIN = auto()  # with nothing more changed
    USUAL_GAME = auto()
    HEAD_START = auto()
    REAL_DIE = auto()
    BUTTON_DIE = auto()
    WHO_PULLS = auto()
    SERVO = auto()
    # A turn
    ROLL = auto()
    PLAY_ON = auto()  # from the tray as it is
    CARRY_ON = auto()  # without seeing the tray; in the lobby, with the unfinished game
    CONFIRM = auto()  # what the camera could not prove
    LOADED = auto()
    BY_HAND = auto()  # the load looks wrong, but the players will pull anyway
    PULLED = auto()
    # The menu
    HELP = auto()
    UNDO = auto()
    HINT = auto()
    SKIP_OR_LEAVE = auto()
    JOIN = auto()
    NEW_GAME = auto()
    SWITCH_OFF = auto()
    SAY_AGAIN = auto()
    GROWN_UPS = auto()
    LOUDER = auto()
    QUIETER = auto()
    ADDRESS = auto()
    TEACH = auto()
    LEVER = auto()
    # The lever's set-up
    ON = auto()
    BACK = auto()
    DONE = auto()
    CAME_BACK = auto()
    STAYED = auto()
    # Teaching
    RINGS_BACK = auto()
    RINGS_MOVED = auto()
