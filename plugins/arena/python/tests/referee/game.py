"""The names that the agent uses, and the text that each prints as."""

from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import NamedTuple


class PlayerColor(Enum):
    RED = 0
    BLUE = 1


class Direction(StrEnum):
    N = "[↑]"
    NE = "[↗]"
    E = "[→]"
    SE = "[↘]"
    S = "[↓]"
    SW = "[↙]"
    W = "[←]"
    NW = "[↖]"


class Coord(NamedTuple):
    r: int
    c: int


@dataclass
class MoveAction:
    coord: Coord
    directions: tuple[Direction, ...]

    def __str__(self) -> str:
        return f"MOVE({self.coord.r}-{self.coord.c}, [{', '.join(self.directions)}])"


class GrowAction:
    def __str__(self) -> str:
        return "GROW"


Action = MoveAction | GrowAction
