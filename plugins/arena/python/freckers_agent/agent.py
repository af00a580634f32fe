"""The class that the referee calls."""

import math
import os
import re
import time

from referee.game import Action, Coord, Direction, GrowAction, MoveAction, PlayerColor

from .engine import Engine, EngineError

REFEREE_DEFAULT_SECONDS = 180.0
DIRECTIONS = {str(direction): direction for direction in Direction}


def game_seconds(referee_allows: float | None) -> float:
    """The time for the whole game."""
    text = os.environ.get("FRECKERS_SECONDS")
    if text is None:
        return REFEREE_DEFAULT_SECONDS if referee_allows is None else referee_allows
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise ValueError(f"FRECKERS_SECONDS is {text!r}; expected a number of seconds above zero")
    return seconds if referee_allows is None else min(seconds, referee_allows)


def parse_action(text: str) -> Action:
    """Reads `GROW` or `MOVE(0-5, [[↓], [→]])`."""
    if text == "GROW":
        return GrowAction()
    move = re.fullmatch(r"MOVE\((\d)-(\d), \[(.+)\]\)", text)
    if move is None:
        raise EngineError(f"the engine answered {text!r}; expected GROW or MOVE(...)")
    directions = tuple(DIRECTIONS[name] for name in move[3].split(", "))
    return MoveAction(Coord(int(move[1]), int(move[2])), directions)


class Agent:
    """Passes the game to the engine, and keeps its clock: the referee does not time a child."""

    def __init__(self, color: PlayerColor, **referee: float | None) -> None:
        started = time.monotonic()
        self._seconds = game_seconds(referee.get("time_remaining"))
        self._engine = Engine()
        self._engine.ask("new")
        self._seconds -= time.monotonic() - started

    def action(self, **referee: float | None) -> Action:
        """Chooses this player's action."""
        started = time.monotonic()
        answer = self._engine.ask(f"go clock {max(0, int(self._seconds * 1000))}ms")
        self._seconds -= time.monotonic() - started
        return parse_action(answer)

    def update(self, color: PlayerColor, action: Action, **referee: float | None) -> None:
        """Takes note of either player's action."""
        self._engine.ask(f"play {action}")
