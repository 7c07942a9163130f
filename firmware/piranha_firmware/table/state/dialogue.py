"""What is being said and asked, and what a press of the button means just now."""

from collections.abc import Generator, Mapping

from piranha_firmware.table import lines
from piranha_firmware.table.button import Button, Tap, TapMeans
from piranha_firmware.table.config import TableConfig
from piranha_firmware.table.effects import Do, Effect, Say
from piranha_firmware.table.inputs import Paired, Pick, Press
from piranha_firmware.table.look_up import Found, LookUp
from piranha_firmware.table.names import Answer, SceneName
from piranha_firmware.table.state.familiarity import Familiarity
from piranha_firmware.table.state.senses import Senses
from piranha_rules.cues import Cue, Line, Sound, Speech

CALM_DOWN_EVERY_S = 8.0
# These taps are due sooner or later, whatever line calls for them. Waiting is no answer.
_ORDERED = (Answer.ROLL, Answer.LOADED)


class Dialogue:
    def __init__(self, senses: Senses, timing: TableConfig) -> None:
        self._senses, self.timing = senses, timing
        self.scene = SceneName.LOBBY
        self.step = ""  # a LeverStep, or the name of a teaching picture
        self.choices: Mapping[str, Cue] = {}
        self.asking = ""  # the choice that a tap takes
        self.speaking = False
        self.heard = True  # the last thing said, reminders apart, has been heard to its end
        self.answerable = True  # it has been heard as far as its key word, so a tap counts
        self.last_press_s = 0.0
        self._found = Found()
        self._effects: list[Effect] = []
        self._button = Button()
        self._tap: Tap | None = None
        self._unasked_tap = False
        self._prompt: tuple[Cue, ...] = ()
        self._order: Cue | None = None
        self._questions_were_explained = False
        self._aside: Speech = ()
        self._before_nap: tuple[SceneName, str, Mapping[str, Cue], str] = (self.scene, "", {}, "")
        self._explains_rules = False
        self._explained: set[Line] = set()
        self._familiarity = Familiarity(first_game=True)
        self._calmed_s = float("-inf")
        self._busy_s = self._heard_at_s = 0.0

    def listen(self) -> None:
        """Take in the moment that has just begun."""
        moment = self._senses.moment
        self.speaking, self._tap = moment.speaking, None
        if not self.heard:
            self.heard, self._heard_at_s = not self.speaking, self.now_s
        self.answerable |= self.heard or moment.key_word_spoken
        was_down = self._button.is_down(self.now_s)
        match moment.happened:
            case Press.DOWN:
                self._tap = self._button.down(self.now_s, self.answerable)
            case Press.TAP:
                self._tap = self._button.up(self.now_s, self.answerable)
            case Press.HOLD:
                self._button.held()
        self._unasked_tap = self.tapped and not self.asking
        always_counts = self.tap_means in (TapMeans.STOP, TapMeans.WAKE)
        if self._tap in (Tap.EARLY, Tap.MASHED) and not (was_down or always_counts):
            self.do(Do.BLIP)
        if self.pressed:
            self.last_press_s = self.now_s
        if self.speaking or self.pressed:
            self._busy_s = self.now_s
        overdue = self.now_s - self._calmed_s > CALM_DOWN_EVERY_S
        if self._tap is Tap.MASHED and overdue and self.asking and not self.speaking:
            self._calmed_s = self.now_s
            self.remind(lines.ONE_TAP(), self.choices[self.asking])

    @property
    def now_s(self) -> float:
        return self._senses.now_s

    @property
    def scene_or_nap(self) -> SceneName:
        """During a nap, the scene that will go on afterwards."""
        return self._before_nap[0] if self.scene is SceneName.ASLEEP else self.scene

    @property
    def quiet_s(self) -> float:
        """How long since anything was said or pressed."""
        return self.now_s - self._busy_s

    @property
    def heard_s(self) -> float:
        """How long since the last new thing was said. No press or reminder resets this."""
        return self.now_s - self._heard_at_s if self.heard else 0.0

    @property
    def pressed(self) -> bool:
        """Any touch of the button at all."""
        return isinstance(self._senses.moment.happened, Press) or self._button.is_down(self.now_s)

    @property
    def released(self) -> bool:
        """Any tap, even an early or a mashed one."""
        return self._senses.moment.happened is Press.TAP

    @property
    def just_paired(self) -> bool:
        return isinstance(self._senses.moment.happened, Paired)

    @property
    def about_to_tap(self) -> bool:
        return self._tap is Tap.MEANT and self._senses.moment.happened is Press.DOWN

    @property
    def tapped(self) -> bool:
        return self._tap is Tap.MEANT and self.released

    @property
    def tap_means(self) -> TapMeans:
        if self.scene is SceneName.COUNTDOWN or self._senses.moment.lever_moving:
            return TapMeans.STOP
        if self.scene is SceneName.ASLEEP:
            return TapMeans.WAKE
        if not self.answerable:
            return TapMeans.TOO_EARLY
        if self.asking:
            return TapMeans.ANSWER
        if self.scene is SceneName.MOVE and not self._senses.can_watch:
            return TapMeans.MOVED
        if self.scene is SceneName.MOVE and not self.speaking:
            return TapMeans.AGAIN
        return TapMeans.NOTHING

    @property
    def answer(self) -> str:
        """The key of the choice that has just been taken, if any."""
        happened = self._senses.moment.happened
        if isinstance(happened, Pick) and happened.key in self.choices:
            return happened.key
        return self.asking if self.tapped else ""

    def enter(self, scene: SceneName, step: str = "") -> None:
        self.scene, self.step = scene, step
        self._busy_s = self.now_s
        self.offer({})

    def fall_asleep(self) -> None:
        self._before_nap = self.scene, self.step, self.choices, self.asking
        self.enter(SceneName.ASLEEP)

    def wake(self) -> None:
        self.scene, self.step, self.choices, self.asking = self._before_nap

    def ask(self, answer: str, question: Cue, *lead: Cue | Sound) -> None:
        """Say the lead and then the question, to which a tap gives this answer."""
        self.offer({answer: question})
        self.say(*lead, question)

    def order(self, answer: str, order: Cue, *lead: Cue | Sound) -> None:
        """Likewise, for a job that ends with a tap. No whistle hurries that."""
        self._order = order
        self.ask(answer, order, *lead)

    def explain_questions(self) -> None:
        """Once after power-on."""
        if not self._questions_were_explained:
            self._questions_were_explained = True
            self.say(lines.TAP_FOR_YES())

    def offer(self, choices: Mapping[str, Cue], asking: str = "") -> None:
        self.choices, self.asking = choices, asking or next(iter(choices), "")
        self._button.question_changed()

    def say(self, *speech: Cue | Sound) -> None:
        """Say something new. No tap counts until its key word, or all of it, has been heard."""
        if self._speak(self._familiarity.hear(speech)):
            self.mark_unheard()
            self._prompt = tuple(part for part in speech if isinstance(part, Cue)) or self._prompt
            self._button.question_changed()

    def remind(self, *speech: Cue | Sound) -> bool:
        """Say something that changes no question, so that a tap during it still counts."""
        self._familiarity.forget(speech)
        return self._speak(speech)

    def put_aside(self, remark: Cue) -> None:
        """Keep this for the next silence, so that it holds nothing up. A hush drops it."""
        self._aside = (remark,)

    def _speak(self, speech: Speech) -> bool:
        if spoken := self._with_one_rule(speech):
            self.do(Say((*spoken, Sound.TAP_NOW) if self._asks(spoken) else spoken))
            self.speaking, self._busy_s = True, self.now_s
        return bool(spoken)

    def _asks(self, speech: Speech) -> bool:
        """Whether it holds the open question. Not every voice makes one sound like a question."""
        question = self.choices.get(self.asking)
        is_order = self.asking in _ORDERED or question in (self._order, lines.PULLED())
        return question in speech and not is_order

    def mark_unheard(self) -> None:
        """For a reminder that may ask something new, so that a tap during it does not count."""
        self.heard = self.answerable = False

    def prompted(self, line: Line) -> bool:
        return any(cue.line is line for cue in self._prompt)

    def say_again(self) -> None:
        self.remind(*self._prompt)

    @property
    def prompt(self) -> Speech:
        return self._prompt

    def unlearn(self, speech: Speech) -> None:
        """These lines come in full next time."""
        self._familiarity.forget(speech)

    def hush(self) -> None:
        self._aside = ()
        self.do(Do.HUSH)

    def explain_rules(self, wanted: bool) -> None:
        """From now on, say each line that explains a rule once, or else never."""
        self._explains_rules, self._explained = wanted, set()
        self.forget_lines()

    def forget_lines(self) -> None:
        self._familiarity = Familiarity(first_game=self._explains_rules)

    def do(self, effect: Effect) -> None:
        """Deeds share one queue with words, so that a fact is stored before it is told."""
        self._effects.append(effect)

    def look_up(self, what: LookUp) -> Generator[None, None, Found]:
        """The answer comes within the same moment, so no press or time passes meanwhile."""
        self.do(what)
        yield
        return self._found

    def take_found(self, found: Found) -> None:
        self._found = found

    def _end_moment(self) -> None:
        # A well-timed tap that no scene had a use for must not make the button seem dead.
        if self._unasked_tap and all(effect is Do.ACCEPT_SIGHT for effect in self._effects):
            self.do(Do.BLIP)
        if self._aside and not self.speaking:
            self._speak(self._aside)
            self._aside = ()

    def take_effects(self) -> list[Effect]:
        if not any(isinstance(effect, LookUp) for effect in self._effects):
            self._end_moment()
        effects, self._effects = self._effects, []
        return effects

    def _with_one_rule(self, speech: Speech) -> Speech:
        """The first that is still due, if any. More at once would be too much, so they wait."""
        rules = [part for part in speech if isinstance(part, Cue) and part.line.explains_rule]
        due = [rule for rule in rules if self._explains_rules and rule.line not in self._explained]
        self._explained.update(rule.line for rule in due[:1])
        return tuple(part for part in speech if part not in rules or part in due[:1])
