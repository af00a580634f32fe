"""Seats a Kaggle Halite agent in an arena match: halite_seat.py AGENT.py"""

import json
import sys
from pathlib import Path
from typing import Any

from line_protocol import Refusal, serve

ORDERS = ("NORTH", "EAST", "SOUTH", "WEST", "CONVERT", "SPAWN")


class Struct(dict[str, Any]):
    """Kaggle's observations and configurations, whose keys are also attributes."""

    def __getattr__(self, name: str) -> object:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: object) -> None:
        self[name] = value


class Seat:
    """Calls the agent once a round, and gives its orders one unit at a time."""

    def __init__(self, path: Path) -> None:
        self.path = (path / "main.py" if path.is_dir() else path).resolve()
        # Its own modules come before those of another version in the current folder.
        sys.path.insert(0, str(self.path.parent))

    def new(self, _seed: str) -> None:
        """As Kaggle does, runs the file's text and takes the last callable that it defines."""
        names: dict[str, Any] = {}
        exec(compile(self.path.read_bytes(), self.path, "exec"), names)  # noqa: S102
        callables = [value for value in names.values() if callable(value)]
        if not callables:
            raise Refusal(f"{self.path.name} defines no function")
        self.agent = callables[-1]
        self.round: tuple[int, int] | None = None

    def position(self, text: str) -> None:
        self.turn = json.loads(text, object_hook=Struct)

    def legal(self, text: str) -> None:
        self.legal_orders = text.split()

    def go(self, _limits: str) -> str:
        observation, configuration = self.turn.observation, self.turn.configuration
        if self.round != (observation.step, observation.player):
            self.round = (observation.step, observation.player)
            configuration["__raw_path__"] = str(self.path)
            arguments = self.agent.__code__.co_argcount if hasattr(self.agent, "__code__") else 2
            action = self.agent(*(observation, configuration)[:arguments])
            self.action = action if isinstance(action, dict) else {}
        for order in self.action.values():
            if order not in ORDERS:
                raise Refusal(f"the agent gave the order {order!r}; expected one of {', '.join(ORDERS)}")
        # Kaggle ignores an order of the wrong kind for its unit.
        order = self.action.get(self.turn.unit)
        return str(order) if order in self.legal_orders else "STAY"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    seat = Seat(Path(sys.argv.pop()))
    # Without `play`, it is sent the whole position for each order.
    serve("halite", {"new": seat.new, "position": seat.position, "legal": seat.legal, "go": seat.go})
