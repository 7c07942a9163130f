"""Both simulated toys, behind the same camera and servo interfaces as the real ones."""

from collections import defaultdict

from gpiozero.pins.mock import MockFactory, MockPWMPin

from piranha_firmware.devices.servo import FRAME_US, PinServo
from piranha_firmware.errors import UserError
from piranha_firmware.ports import Camera, Servo
from piranha_firmware.sim._camera import Conditions, SimulatedCamera
from piranha_firmware.sim.paint_river import paint_river
from piranha_firmware.sim.paint_seals import paint_seals
from piranha_firmware.sim.river_toy import TEACHING, RiverToy
from piranha_firmware.sim.seal_toy import OPEN, SealToy
from piranha_firmware.sim.sketch import Picture
from piranha_rules.river.house import HouseRules as RiverRules
from piranha_rules.seals.house import HouseRules as SealRules

# The pulses at which the simulated link holds the lever upright, and fully tipped.
REST_US, RELEASE_US = 1200, 1800
SERVO_PIN = 12


class Stage:
    def __init__(self, seed: int, river_rules: RiverRules, seal_rules: SealRules) -> None:
        self.river = RiverToy(seed, river_rules)
        self.seals = SealToy(seed, seal_rules)
        self.game = "piranha"  # whose toy is under the camera
        self.watching = False  # simulated children play while this is set
        self.conditions = Conditions()

    @property
    def toy(self) -> RiverToy | SealToy:
        return self.seals if self.game == "seals" else self.river

    def teaching_pictures(self, game: str) -> dict[str, Picture]:
        """Taken of a second toy, so the one in play is left as it is."""
        if game == "piranha":
            return {step: paint_river(state) for step, state in TEACHING.items()}
        if game != "seals":
            raise UserError("The simulator has toys for piranha and seals only.")
        toy, pictures = SealToy(0, self.seals.rules), {}
        for step in (OPEN, *toy.rules.seals):
            toy.set_out(step)
            pictures[step] = paint_seals(toy.state)
        return pictures

    def camera(self) -> Camera:
        return SimulatedCamera(lambda: self.toy.state, self.conditions)

    def servo(self) -> Servo:
        return _Servo(self.river)


class _Servo:
    """The real driver on a mock pin. The toy's lever follows the pulses that reach the pin."""

    name = "simulated servo"

    def __init__(self, toy: RiverToy) -> None:
        factory = MockFactory(pin_class=MockPWMPin)
        # gpiozero shares these across the process, but each stage has a servo of its own.
        factory.pins, factory._reservations = {}, defaultdict(list)
        self._toy = toy
        self._driver = PinServo(SERVO_PIN, factory)
        self._pin = factory.pin(SERVO_PIN)

    def pulse(self, width_us: int) -> None:
        self._driver.pulse(width_us)
        self._toy.tip_lever((self._pin.state * FRAME_US - REST_US) / (RELEASE_US - REST_US))
        self._pin.clear_states()  # or its history would grow for as long as the game runs

    def stop(self) -> None:
        self._driver.stop()

    def close(self) -> None:
        self._driver.close()
