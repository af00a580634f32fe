"""A Kaggle Halite agent whose orders depend on all that it is shown, and on what it remembers."""

from typing import Any

from kaggle_environments.envs.halite.helpers import Board, ShipAction, ShipyardAction

calls = 0


def agent(observation: Any, configuration: Any) -> dict[str, str]:
    global calls
    assert observation.step == observation["step"] == calls
    calls += 1
    print("Agents print, and that must do no harm.")
    board = Board(observation, configuration)
    player = board.current_player
    for place, ship in enumerate(player.ships):
        if not player.shipyards and place == 0:
            ship.next_action = ShipAction.CONVERT
        elif ship.cell.halite < 60:
            ship.next_action = ShipAction.moves()[(calls // 3 + place + int(ship.halite)) % 4]
    for yard in player.shipyards:
        yard.next_action = ShipyardAction.SPAWN if calls % 4 == 2 else None
    # Kaggle ignores the orders of units that are not there, and of the wrong kind.
    return {"999-1": "NORTH"} | {ship.id: "SPAWN" for ship in player.ships} | player.next_actions
