"""Plays search-core's Freckers engine under the COMP30024 referee.

    python -m referee freckers_agent OPPONENT

The environment may set:

    FRECKERS_ARENA    the `arena` program (default: `arena` on the PATH)
    FRECKERS_OPTIONS  more arguments for `arena engine freckers`, split as a shell would
    FRECKERS_SECONDS  seconds for the whole game, if fewer than the referee allows
"""

from .agent import Agent

__all__ = ["Agent"]
