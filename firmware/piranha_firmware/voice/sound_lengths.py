"""How long each sound lasts, for those that keep time and need no numpy."""

from piranha_rules.cues import Sound

SOUND_LENGTH_S = {
    Sound.RATTLE: 0.35,
    Sound.CHIME: 0.25,
    Sound.SPLASH: 0.9,
    Sound.CHOMP: 0.7,
    Sound.SUSPENSE: 1.7,
    Sound.BLIP: 0.12,
    Sound.TAP_NOW: 0.2,
    Sound.NEAR: 0.25,
    Sound.NEARER: 0.25,
    Sound.NEAREST: 0.25,
    Sound.BIG_SPLASH: 0.9,
    # Nothing waits for a theme.
    Sound.OPENING_THEME: 4.0,
    Sound.ATTACK_THEME: 2.4,
    Sound.WIN_THEME: 4.4,
}
