"""The companion itself: the table loop, devices, voice, storage, page and command line."""

from piranha_firmware import _old_names

_old_names.install()
