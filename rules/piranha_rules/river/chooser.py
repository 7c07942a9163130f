"""The computer's choice of move, which is also a stuck child's hint."""

from collections.abc import Collection

from piranha_rules.river.board import SAFE, Move, lane_of, row_of


def best_move(moves: Collection[Move]) -> Move:
    """Gain the most rows, leading fish first: time in the river is what gets a fish eaten."""
    return max(moves, key=lambda move: (_gain(move), row_of(move.origin), _by_the_bank(move)))


def gentle_move(moves: Collection[Move], turns_played: int) -> Move:
    """Keep the school together, and dawdle sideways now and then."""
    hurry = -1 if turns_played % 5 == 4 else 1
    return max(moves, key=lambda m: (hurry * _gain(m), -row_of(m.origin), _by_the_bank(m)))


def _gain(move: Move) -> int:
    return row_of(move.target) - row_of(move.origin)


def _by_the_bank(move: Move) -> bool:
    """An outer lane leaves the middle of the river to the others."""
    return move.target == SAFE or lane_of(move.target) in (0, 3)
