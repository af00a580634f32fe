"""A Freckers agent that keeps its own board from the actions, and fails if one does not fit it."""

from referee.game import Action, Coord, Direction, GrowAction, MoveAction, PlayerColor

STEPS = dict(zip(Direction, [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)], strict=True))


class Agent:
    def __init__(self, color: PlayerColor, **referee: float) -> None:
        print("Agents print, and that must do no harm.")
        self.color = color
        self.frogs = {(row, c): PlayerColor(row // 7) for row in (0, 7) for c in range(1, 7)}
        self.pads = {(r, c) for r in (1, 6) for c in range(1, 7)} | {(r, c) for r in (0, 7) for c in (0, 7)}

    def action(self, **referee: float) -> Action:
        assert referee["time_remaining"] > 0 and referee["space_limit"] > 0
        direction = Direction.S if self.color == PlayerColor.RED else Direction.N
        for (r, c), color in self.frogs.items():
            if color == self.color and (r + STEPS[direction][0], c) in self.pads:
                return MoveAction(Coord(r, c), (direction,))
        return GrowAction()

    def update(self, color: PlayerColor, action: Action, **referee: float) -> None:
        if isinstance(action, GrowAction):
            own = [cell for cell, owner in self.frogs.items() if owner == color]
            near = {(r + down, c + right) for r, c in own for down, right in STEPS.values()}
            self.pads |= {(r, c) for r, c in near if 0 <= r < 8 and 0 <= c < 8} - self.frogs.keys()
            return
        r, c = action.coord
        for down, right in (STEPS[direction] for direction in action.directions):
            is_jump = (r + down, c + right) in self.frogs
            assert is_jump or len(action.directions) == 1
            r, c = r + down * (1 + is_jump), c + right * (1 + is_jump)
            assert (r, c) not in self.frogs
        self.pads.remove((r, c))
        self.frogs[r, c] = self.frogs.pop(action.coord)
        assert self.frogs[r, c] == color
