"""The doctor's look at speech. It opens the output, but plays only silence."""

import time
from pathlib import Path

from piranha_firmware.clock import SteadyClock
from piranha_firmware.errors import DeviceFault, UserError
from piranha_firmware.settings.schema import Sound as SoundSettings
from piranha_firmware.table.inputs import Health
from piranha_firmware.voice import espeak
from piranha_firmware.voice.outputs import find_outputs
from piranha_firmware.voice.piper import choose_model, require_piper
from piranha_firmware.voice.recordings import Recordings, read_recording
from piranha_firmware.voice.shelf import shelf_of
from piranha_firmware.voice.speaker import Speaker
from piranha_rules.text import Term, Text, joined


def check(settings: SoundSettings, data_folder: Path) -> str:
    model = choose_model(settings.voice, settings.language, data_folder)
    if model:
        require_piper()
    else:
        espeak.render("Hello.", settings.language)
    where = _working_output(settings.device)
    recordings = Recordings(data_folder, settings.language).files()
    for path in recordings.values():
        try:
            read_recording(path)
        except UserError as error:
            raise DeviceFault(str(error), Text("Record it again, or delete it.")) from None

    voice = model.name if model else Term("espeak-ng")
    findings: list[str] = [Text("{voice} speaks through {where}.", voice=voice, where=where)]
    if recordings:
        findings.append(Text("Recordings of your own: {count}.", count=len(recordings)))
    if not model:
        findings.append(shelf_of(data_folder).why_robotic(settings.voice, settings.language))
    return joined(findings)


def _working_output(device: str) -> str:
    speaker = Speaker(lambda: find_outputs(device), SteadyClock(), leading_silence_s=0)
    speaker.start()
    try:
        while speaker.health is Health.STARTING:
            time.sleep(0.02)
        if fault := speaker.fault:
            raise fault
        return speaker.output_name
    finally:
        speaker.close()
