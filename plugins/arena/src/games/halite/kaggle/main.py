"""A Kaggle Halite agent that starts the `arena` beside it once, and exchanges lines of JSON with it."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any

PLAYER = "engine"

engine: subprocess.Popen[str] | None = None


def start(folder: Path) -> subprocess.Popen[str]:
    program = folder / "arena"
    if not os.access(program, os.X_OK):
        # Not every way of unpacking keeps the mode.
        program.chmod(0o755)
    pipe = subprocess.PIPE
    command = [str(program), "engine", "halite", PLAYER]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8")


# Kaggle calls the last function of the file. The engine ends by itself when its input closes.
def agent(observation: dict[str, Any], configuration: dict[str, Any]) -> dict[str, str]:
    global engine
    if engine is None:
        # The environment runs this file's text, which leaves `__file__` undefined.
        engine = start(Path(configuration.get("__raw_path__") or __file__).resolve().parent)
    assert engine.stdin and engine.stdout and engine.stderr
    try:
        print(json.dumps({"observation": observation, "configuration": configuration}), file=engine.stdin, flush=True)
        answer = engine.stdout.readline()
    except BrokenPipeError:
        answer = ""
    if not answer:
        raise RuntimeError(f"arena stopped: {engine.stderr.read().strip()}")
    action: dict[str, str] = json.loads(answer)
    return action
