import os

# A game that finds Piper and no voice sends for one. No test, nor a game that it starts, may.
os.environ["HF_HUB_OFFLINE"] = "1"
