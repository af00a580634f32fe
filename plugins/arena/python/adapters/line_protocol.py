"""The program's side of arena's line protocol."""

import os
import sys
import traceback
from collections.abc import Callable, Mapping


class Refusal(Exception):
    """Answers the command with `?` and this cause."""


def serve(game: str, handlers: Mapping[str, Callable[[str], str | None]]) -> None:
    """Answers commands up to `quit`. A handler gets the rest of its line, and returns any result."""
    # The protocol moves to descriptors of its own, out of the way of whatever an agent prints or reads.
    with open(os.dup(0), encoding="utf-8") as commands, open(os.dup(1), "w", encoding="utf-8") as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        for line in commands:
            command, _, rest = line.strip().partition(" ")
            if command == "quit":
                return
            try:
                if command in handlers:
                    answer = f"= {handlers[command](rest) or ''}"
                elif (command, rest.partition(" ")[0]) in (("arena", "1"), ("game", game)):
                    answer = "="
                else:
                    answer = f"? this adapter plays {game}, by version 1 of the protocol"
            except Refusal as refusal:
                answer = f"? {refusal}"
            except Exception:  # noqa: BLE001
                # The cause comes first, since the match waits only a moment for it once the answers are closed.
                traceback.print_exc()
                sys.exit(1)
            print(answer, file=answers, flush=True)
