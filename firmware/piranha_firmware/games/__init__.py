"""What ties each game to the companion: a folder for each, and the list in `_registry.py`."""
