"""The story of a game of Piranha Panic."""

from piranha_rules._story import Story
from piranha_rules.river._tale import ending, lines, remarks

STORY = Story(lines.SCRIPT, remarks.remarks, ending.recap, ending.praise)
