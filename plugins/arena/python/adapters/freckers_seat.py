"""Seats a Freckers agent in an arena match: freckers_seat.py PACKAGE[:CLASS]"""

import importlib
import sys
import time
from pathlib import Path
from typing import Any

from line_protocol import Refusal, serve

START = "*RRRRRR*/.******./......../......../......../......../.******./*BBBBBB* r 0"
TURNS = 150
# What the course's referee allows for a game.
SECONDS = 180.0
MEGABYTES = 250.0
STEPS = {"[↑]": (-1, 0), "[↗]": (-1, 1), "[→]": (0, 1), "[↘]": (1, 1)}
STEPS |= {"[↓]": (1, 0), "[↙]": (1, -1), "[←]": (0, -1), "[↖]": (-1, -1)}

Cell = tuple[int, int]


def moved(cell: Cell, arrow: str, distance: int = 1) -> Cell:
    return cell[0] + distance * STEPS[arrow][0], cell[1] + distance * STEPS[arrow][1]


class Board:
    """Enough of the game to turn a move's two cells into the directions that an agent expects."""

    def __init__(self) -> None:
        rows = START.split()[0].split("/")
        self.cells = {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}

    def grow(self, mover: str) -> None:
        frogs = [cell for cell, symbol in self.cells.items() if symbol == mover]
        near = (moved(frog, arrow) for frog in frogs for arrow in STEPS)
        self.cells.update({cell: "*" for cell in near if self.cells.get(cell) == "."})

    def move(self, mover: str, start: Cell, end: Cell) -> list[str]:
        forward = [arrow for arrow, (rows, _) in STEPS.items() if rows != (-1 if mover == "R" else 1)]
        step = [arrow for arrow in forward if moved(start, arrow) == end]
        # Many agents take every touch-down for a pad, so a chain over water is the last resort.
        arrows = step or self.chain(start, end, forward, "*") or self.chain(start, end, forward, "*.")
        self.cells[start], self.cells[end] = ".", mover
        return arrows

    def chain(self, start: Cell, end: Cell, arrows: list[str], ground: str) -> list[str]:
        routes: dict[Cell, list[str]] = {start: []}
        reached = [start]
        for cell in reached:
            for arrow in arrows:
                over, onto = moved(cell, arrow), moved(cell, arrow, 2)
                if self.cells.get(onto, "?") in ground and self.cells[over] in "RB" and onto not in routes:
                    routes[onto] = [*routes[cell], arrow]
                    reached.append(onto)
        return routes.get(end, [])


class Seat:
    """Makes the agent at its first turn, when its colour and its time are known, and tells it every action."""

    def __init__(self, name: str) -> None:
        package, _, self.class_name = name.partition(":")
        path = Path(package).resolve()
        # The referee's package, which every agent imports, lies here or beside the agent.
        sys.path.insert(0, str(Path.cwd()))
        if path.exists():
            sys.path.insert(0, str(path.parent))
            package = path.name.removesuffix(".py")
        self.package = package

    def new(self, _seed: str) -> None:
        self.make_agent = getattr(importlib.import_module(self.package), self.class_name or "Agent")
        self.game: Any = importlib.import_module("referee.game")
        self.directions = {str(direction): direction for direction in self.game.Direction}
        self.colours = (self.game.PlayerColor.RED, self.game.PlayerColor.BLUE)
        self.position(START)

    def position(self, text: str) -> None:
        if text != START:
            raise Refusal("an Agent can only follow a game from the start; give the opening as a list of moves")
        self.board, self.turns, self.spent = Board(), 0, 0.0
        self.agent: Any = None
        self.untold: list[tuple[object, object]] = []

    def play(self, text: str) -> None:
        mover = "RB"[self.turns % 2]
        if text.lower() == "grow":
            self.board.grow(mover)
            action = self.game.GrowAction()
        else:
            start, end = ((int(cell[0]), int(cell[2])) for cell in text.split(":"))
            arrows = self.board.move(mover, start, end)
            action = self.game.MoveAction(self.game.Coord(*start), tuple(self.directions[arrow] for arrow in arrows))
        self.untold.append((self.colours[self.turns % 2], action))
        self.turns += 1

    def seconds_left(self, limits: str) -> float:
        """An agent knows only the time for a whole game, so a limit on each move counts for all that may remain."""
        given = dict(zip(limits.split()[::2], limits.split()[1::2], strict=True))
        if "clock" in given:
            return int(given["clock"].partition("ms")[0]) / 1000
        if "time" in given:
            return int(given["time"].removesuffix("ms")) / 1000 * ((TURNS - self.turns + 1) // 2)
        return max(SECONDS - self.spent, 0.0)

    def go(self, limits: str) -> str:
        started = time.monotonic()
        referee = {"time_remaining": self.seconds_left(limits), "space_remaining": MEGABYTES, "space_limit": MEGABYTES}
        if self.agent is None:
            self.agent = self.make_agent(self.colours[self.turns % 2], **referee)
        while self.untold:
            self.agent.update(*self.untold.pop(0), **referee)
        action = self.agent.action(**referee)
        self.spent += time.monotonic() - started
        if not isinstance(action, self.game.MoveAction | self.game.GrowAction):
            raise Refusal(f"the agent returned a {type(action).__name__}; expected a MoveAction or a GrowAction")
        return str(action)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    seat = Seat(sys.argv.pop())
    serve("freckers", {"new": seat.new, "position": seat.position, "play": seat.play, "go": seat.go})
