"""The agent against a real `arena`, which FRECKERS_ARENA names."""

import os
import unittest
from unittest import mock

from referee.game import Action, Coord, Direction, MoveAction, PlayerColor

from freckers_agent import Agent
from freckers_agent.engine import EngineError


class AgentTest(unittest.TestCase):
    def test_two_agents_play_a_whole_game(self) -> None:
        with mock.patch.dict(os.environ, FRECKERS_OPTIONS="engine:nodes=2000 --memory 1MiB"):
            agents = [Agent(color, time_remaining=1.0) for color in PlayerColor]
        actions: list[Action] = []
        with self.assertRaisesRegex(EngineError, "already over"):
            for turn in range(151):
                actions.append(agents[turn % 2].action())
                for agent in agents:
                    agent.update(PlayerColor(turn % 2), actions[-1])
        self.assertIn("GROW", map(str, actions))
        self.assertTrue(any(isinstance(a, MoveAction) and len(a.directions) > 1 for a in actions))

    def test_an_illegal_action_is_reported(self) -> None:
        agent = Agent(PlayerColor.BLUE, time_remaining=None)
        with self.assertRaisesRegex(EngineError, "refused"):
            agent.update(PlayerColor.RED, MoveAction(Coord(4, 4), (Direction.S,)))

    def test_bad_settings_are_explained(self) -> None:
        for name, value, message in [
            ("FRECKERS_ARENA", "/no/such/arena", "name it in FRECKERS_ARENA"),
            ("FRECKERS_SECONDS", "soon", "expected a number of seconds"),
            ("FRECKERS_OPTIONS", "nobody", "stopped with status 2"),
        ]:
            with mock.patch.dict(os.environ, {name: value}), self.assertRaisesRegex(Exception, message):
                Agent(PlayerColor.RED)
