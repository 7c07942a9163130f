"""How much a child is asked in one go.

A go ends once nothing has been asked for a second, when a child presses or reaches in, or when it
is cut off. Its instruction is every word of it but the news. A line that is not listed here counts,
so a new one errs on the long side.
"""

from piranha_firmware.table import lines as table
from piranha_firmware.table.effects import Do, Say
from piranha_firmware.voice.phrasebook import Phrasebook
from piranha_rules.cues import Cue

MOST_WORDS = 12
PAUSE_S = 0.95  # a second, less what the clock's steps round away

# These tell what has happened, why, or how a game is won. They ask nothing of anybody.
_NEWS = {
    "table": """
        hello can_see no_camera can_pull no_lever camera_back camera_here see_again awake
        joined you_are computer_joined not_this_time starts welcome_back my_roll still_there
        nearer not_quite put_right spill playing_on undone corrected menu_closed
        wins tie i_win well_played first_win_for first_wins_for last_game has_wins wins_each
        i_have_wins wins_together match_over countdown stopped cancelled stuck still_loaded
    """,
    "river": """
        first_home_for first_homes_for first_escape_for first_escapes_for
        number my_fish passed blocked little_fish piranha phew panic how_piranhas_work
        home last_fish swam_on recognised eaten all_missed eaten_unseen how_to_start_again
        diagonal backward sideways jumped too_far bottom_row_counts someone_elses two_fish missing
        not_home_yet roll_first out_of_place not_my_move not_playing not_your_turn fish_means_rest
        piranhas_first no_such_throw no_such_load miscounted piranhas_coming left
        first_to first_two_home head_start appetite team_to_go piranhas_to_go cheer_them_on
        team_wins piranhas_full
    """,
    "seals": """
        goal solo_goal none_open for_me few_left wrong_mouth one_seal_only still_counts already_fed
        count seal_ate seal_ate_none owner seals_win left
    """,
}
NEWS = {f"{script}.{key}" for script, keys in _NEWS.items() for key in keys.split()}


def asks_something(line):
    is_story = line.is_flourish or "_story." in line.key
    is_news = line.key in NEWS or line.key.endswith("_chosen") or line in table.VETOES.values()
    return not (is_story or is_news)


def longest_wording(cue, language):
    captions = (phrase.caption for phrase in Phrasebook(language).variants(cue))
    return max(captions, key=lambda caption: len(caption.split()))


class Listener:
    """Collects the instructions in a room that has yet to be switched on."""

    def __init__(self, room):
        self._room, self._goes, self._quiet_at_s = room, [[]], 0.0
        self._toy = None
        room.watchers.append(self._hear)

    def instructions(self, language):
        """Each in its longest wording, whichever was really spoken."""
        return {" ".join(longest_wording(cue, language) for cue in go) for go in self._goes}

    def _hear(self, effect):
        room = self._room
        now_s = room.clock.now_s()
        if effect is Do.HUSH:
            self._quiet_at_s = float("-inf")
        elif isinstance(effect, Say):
            has_acted = room.dialogue.pressed or room.stage.toy.state != self._toy
            if now_s - self._quiet_at_s >= PAUSE_S or has_acted:
                self._goes.append([])
            self._toy = room.stage.toy.state
            cues = (part for part in effect.speech if isinstance(part, Cue))
            if asked := [cue for cue in cues if asks_something(cue.line)]:
                self._goes[-1] += asked
                self._quiet_at_s = room.voice._quiet_at_s
