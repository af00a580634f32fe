"""The pipes to `arena engine freckers`."""

import contextlib
import os
import shlex
import subprocess


class EngineError(RuntimeError):
    """The engine could not be started, has stopped, or refused a command."""


class Engine:
    """A running engine. It has pipes of its own, as the referee uses the agent's streams."""

    def __init__(self) -> None:
        program = os.environ.get("FRECKERS_ARENA", "arena")
        options = shlex.split(os.environ.get("FRECKERS_OPTIONS", ""))
        try:
            self._process = subprocess.Popen(
                [program, "engine", "freckers", *options],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="utf-8",
            )
        except OSError as error:
            raise EngineError(
                f"cannot start {program!r} ({error.strerror}); put arena on the PATH or name it in FRECKERS_ARENA"
            ) from error

    def ask(self, command: str) -> str:
        """Sends one command and returns its answer."""
        commands, answers = self._process.stdin, self._process.stdout
        assert commands is not None and answers is not None
        # An engine that has stopped is reported below, by its missing answer.
        with contextlib.suppress(BrokenPipeError):
            commands.write(command + "\n")
            commands.flush()
        answer: str = answers.readline()
        if not answer:
            raise EngineError(f"the engine stopped with status {self._process.wait()}")
        if not answer.startswith("="):
            raise EngineError(f"the engine refused {command!r}: {answer[1:].strip()}")
        return answer[1:].strip()
