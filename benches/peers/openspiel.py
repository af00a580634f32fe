"""OpenSpiel's C++ MCTS as a Hex peer. It needs `pip install open_spiel`.

`openspiel.py rate` prints its simulations a second on the empty 11x11 and 14x14 boards.
`openspiel.py gtp` speaks enough GTP for `arena match hex`.
"""

import sys
import time
from typing import Any

import pyspiel  # type: ignore[import-not-found, unused-ignore]

# The settings of OpenSpiel's own MCTS example.
EXPLORATION = 2.0
ROLLOUTS = 1
MEMORY_MB = 1000
UNLIMITED = 2**30


def make_bot(game: Any, simulations: int, seed: int, seconds: float = -1.0) -> Any:
    evaluator = pyspiel.RandomRolloutEvaluator(ROLLOUTS, seed)
    return pyspiel.MCTSBot(
        game, evaluator, EXPLORATION, simulations, MEMORY_MB, True, seed, False, max_wall_clock_time=seconds
    )


def print_rates() -> None:
    simulations = 20_000
    for side in (11, 14):
        game = pyspiel.load_game("hex", {"board_size": side})
        bot = make_bot(game, simulations, seed=1)
        started = time.process_time()
        bot.step(game.new_initial_state())
        print(f"{side}x{side}\t{simulations / (time.process_time() - started):.0f}")


def serve_gtp() -> None:
    """Plays square boards without the swap rule, with the colours in turn."""
    side, seconds = 11, 1.0
    actions: list[int] = []
    for seed, line in enumerate(sys.stdin):
        reply = "="
        match line.split():
            case ["boardsize", columns]:
                side, actions = int(columns), []
            case ["clear_board"]:
                actions = []
            case ["time_settings", "0", period, "1"]:
                seconds = float(period)
            case ["play", _, cell]:
                actions.append((int(cell[1:]) - 1) * side + ord(cell[0]) - ord("a"))
            case ["genmove", _]:
                game = pyspiel.load_game("hex", {"board_size": side})
                state = game.new_initial_state()
                for action in actions:
                    state.apply_action(action)
                actions.append(make_bot(game, UNLIMITED, seed, seconds).step(state))
                row, column = divmod(actions[-1], side)
                reply = f"= {chr(ord('a') + column)}{row + 1}"
            case ["quit"]:
                return
            case _:
                reply = "? unknown command"
        print(reply, end="\n\n", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["rate"]:
            print_rates()
        case ["gtp"]:
            serve_gtp()
        case _:
            sys.exit(__doc__)
