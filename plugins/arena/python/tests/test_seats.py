"""The adapters that seat Python agents in a match of the `arena` that FRECKERS_ARENA names."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from kaggle_environments import make

HERE = Path(__file__).resolve().parent
ARENA = os.path.abspath(os.environ["FRECKERS_ARENA"])


def seat(agent: object) -> str:
    return f"python:agent={agent},interpreter={sys.executable}"


class SeatTest(unittest.TestCase):
    def match(self, *words: object, forfeits: int = 0, folder: str | None = None) -> str:
        """Checks the first player's forfeits, and returns the warnings."""
        command = [ARENA, "match", *map(str, words), "--memory=1MiB", "--json"]
        ended = subprocess.run(command, capture_output=True, text=True, check=True, cwd=folder)
        self.assertEqual(json.loads(ended.stdout)["players"][0]["forfeits"], forfeits, ended.stderr)
        return ended.stderr

    def test_a_freckers_agent_follows_whole_games(self) -> None:
        agent = HERE / "first_steps.py"
        self.match("freckers", seat(agent), "engine:nodes=300", "--games=4", "--position=0-1:1-1 grow")
        by_hand = f"program:command={sys.executable} {HERE.parent / 'adapters/freckers_seat.py'} {agent}:Agent"
        self.match("freckers", by_hand + ",clock=60s", "random", "--games=4", "--pads-only")

    def test_a_freckers_agent_cannot_start_from_a_board(self) -> None:
        board = "--position=*RRRRRR*/......../......../......../......../......../......../*BBBBBB* r 0"
        warnings = self.match("freckers", seat(HERE / "first_steps.py"), "random", "--games=1", board, forfeits=1)
        self.assertIn("give the opening as a list of moves", warnings)

    def test_a_kaggle_agent_plays_as_in_the_official_engine(self) -> None:
        agent = HERE / "wanderer.py"
        official = make("halite", configuration={"size": 9, "episodeSteps": 40, "randomSeed": 1})
        official.run([str(agent)] * 2)
        with tempfile.TemporaryDirectory() as folder:
            record = Path(folder, "official.json")
            record.write_text(json.dumps(official.toJSON()))
            self.match("halite", seat(agent), "--record", record, "--step=0", "--games=1", "--save", folder)
            ours = json.loads(Path(folder, "game-0001.json").read_text())
        self.assertEqual(len(ours["steps"]), 40)
        for own, theirs in zip(ours["steps"], official.steps, strict=True):
            self.assertEqual(own[0]["observation"]["players"], theirs[0]["observation"]["players"])

    def test_a_kaggle_agent_imports_its_own_modules(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "old").mkdir()
            Path(folder, "old/main.py").write_text("from strategy import agent")
            Path(folder, "old/strategy.py").write_text("def agent():\n    return {}")
            Path(folder, "strategy.py").write_text("raise ImportError")
            self.match("halite", seat("old"), "greedy", "--games=1", "--steps=3", folder=folder)

    def test_a_kaggle_agent_that_fails_forfeits_each_game(self) -> None:
        for source, cause in [
            ("def agent(observation):\n    return 1 / 0", "ZeroDivisionError"),
            ("def agent():\n    return {'0-1': 'UP'}", "the order 'UP'"),
            ("def agent(:", "SyntaxError"),
        ]:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "main.py").write_text(source)
                self.assertIn(cause, self.match("halite", seat(folder), "greedy", "--games=2", forfeits=2))
