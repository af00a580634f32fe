#!/usr/bin/env python3
"""check_connect.py FILE: checks a Connect-N certificate of version 2. Status 0 is sound, 1 unsound and 2 unreadable.

It is written from docs/formats.md and shares no code with the Rust checker, so each is a check on the other.
It holds the whole file, and refuses a finished root that is written as rows.
"""

import io
import re
import sys
import zlib
from collections import Counter
from pathlib import Path

# Each column's stones from the bottom, as the seats that own them.
Board = tuple[tuple[int, ...], ...]


class UnsoundError(Exception):
    """The file is well formed, and does not prove its claim."""


def require(holds: object, cause: str, error: type[Exception] = ValueError) -> None:
    if not holds:
        raise error(cause)


class Reader(io.BytesIO):
    def take(self, count: int) -> bytes:
        require(len(data := self.read(count)) == count, f"byte {self.tell()}: the data is cut short")
        return data

    def number(self) -> int:
        data = self.take(1)
        while data[-1] > 127 and len(data) < 5:
            data += self.take(1)
        value = sum((byte & 127) << 7 * place for place, byte in enumerate(data))
        require(data[-1] < 128 and value < 2**32 and (data[-1] or len(data) == 1), f"byte {self.tell()}: bad number")
        return value

    def text(self) -> str:
        return self.take(self.number()).decode()


class Connect:
    def __init__(self, parameters: str) -> None:
        numbers = re.findall(r"^width=([1-9]\d*) height=([1-9]\d*) connect=([1-9]\d*)$", parameters)
        require(numbers, f"bad parameters {parameters!r}")
        self.width, self.height, self.connect = map(int, numbers[0])

    def legal(self, board: Board) -> list[int]:
        return [column for column in range(self.width) if len(board[column]) < self.height]

    def is_in_line(self, board: Board, column: int, row: int) -> bool:
        def run(dx: int, dy: int) -> int:
            x, y, stones = column + dx, row + dy, 0
            while 0 <= x < self.width and 0 <= y < len(board[x]) and board[x][y] == board[column][row]:
                x, y, stones = x + dx, y + dy, stones + 1
            return stones

        return any(run(dx, dy) + 1 + run(-dx, -dy) >= self.connect for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)])

    def play(self, board: Board, column: int) -> tuple[Board, tuple[int, int] | None]:
        """The board after a move, and each seat's payoff if that ends the game."""
        seat, row = sum(map(len, board)) % 2, len(board[column])
        board = (*board[:column], (*board[column], seat), *board[column + 1 :])
        if self.is_in_line(board, column, row):
            return board, (-1, 1) if seat else (1, -1)
        return board, None if self.legal(board) else (0, 0)


def token(move: int, line: list[int]) -> tuple[int, int]:
    return move, line[-64:].count(move)


def check_strategy(game: Connect, root: Board, result: tuple[int, int] | None, file: Reader) -> str:
    seat, claim, flags = file.take(1)[0], int.from_bytes(file.take(4), "little", signed=True), file.take(1)[0]
    require(seat < 2 and flags < 4, f"byte {file.tell()}: bad seat or flags")
    data, is_compressed, is_explicit = file.take(file.number()), flags & 1, flags & 2
    if is_compressed:
        inflater = zlib.decompressobj(-15)
        data = inflater.decompress(data)
        require(inflater.eof and not inflater.unused_data, "the DEFLATE stream is cut short or has bytes left over")
    numbers, bits = Reader(data), "".join(f"{byte:08b}"[::-1] for byte in data)
    ranks = [len(zeros) for zeros in reversed(bits.split("1")[:-1])]
    require(not is_compressed or not data.endswith(b"\0"), "a byte is left over")
    weights: Counter[object] = Counter()
    is_closed: dict[Board, bool] = {}

    def next_move(board: Board, line: list[int]) -> int:
        require(ranks if is_compressed else numbers.tell() < len(data), f"after {line}: no move", UnsoundError)
        if not is_compressed:
            return numbers.number()
        rank, contexts = ranks.pop(), ["any", token(line[-1], line[:-1])] if line else ["any"]
        keys = {move: [(context, token(move, line)) for context in contexts] for move in game.legal(board)}
        order = sorted(keys, key=lambda move: (-sum(weights[key] for key in keys[move]), move))
        require(rank < len(order), f"after {line}: no move has rank {rank}", UnsoundError)
        for move, own in keys.items():
            weights.update({key: ((256 if move == order[rank] else -256) - weights[key]) // 4 for key in own})
        return order[rank]

    def is_done(board: Board, result: tuple[int, int] | None) -> bool:
        return result[seat] >= claim if result else board in is_closed and (is_closed[board] or claim <= 0)

    def walk(board: Board, result: tuple[int, int] | None, line: list[int]) -> None:
        if result or board in is_closed:
            return require(is_done(board, result), f"after {line}: the claim fails", UnsoundError)
        # The seats alternate, so the claimant never moves straight after a move of its own.
        is_defender = sum(map(len, board)) % 2 != seat
        if is_defender or is_explicit:
            is_closed[board] = False
        if is_defender:
            for move in game.legal(board):
                walk(*game.play(board, move), [*line, move])
        elif is_explicit or not any(is_done(*game.play(board, move)) for move in game.legal(board)):
            move = next_move(board, line)
            require(move in game.legal(board), f"after {line}: the move {move} is illegal", UnsoundError)
            walk(*game.play(board, move), [*line, move])
        if is_defender or is_explicit:
            is_closed[board] = True

    walk(root, result, [])
    require(not ranks if is_compressed else not numbers.read(), "moves are left over", UnsoundError)
    return f"seat {seat} forces at least {claim} ({len(is_closed)} positions)"


def check(data: bytes) -> list[str]:
    file = Reader(data[:-4])
    require(file.read(8) == b"SCPROOF\n" and file.number() == 2, "this is not a certificate of version 2")
    require(zlib.crc32(data[:-4]).to_bytes(4, "little") == data[-4:], "the checksum is wrong")
    require(file.text() == "connect", "the game is not connect")
    game = Connect(file.text())
    require(file.number() == 1, "the rules are not at version 1")
    root = file.text().strip().removeprefix("-")
    board: Board = ((),) * game.width
    result = None
    if "/" in root:
        rows = root.split("/")[::-1]
        require([len(row) for row in rows] == [game.width] * game.height, f"bad root {root!r}")
        board = tuple(tuple(map("XO".index, "".join(cells).rstrip("."))) for cells in zip(*rows, strict=True))
        require(root.count("X") - root.count("O") in (0, 1), f"bad root {root!r}")
        has_line = any(game.is_in_line(board, x, y) for x, stones in enumerate(board) for y in range(len(stones)))
        require(game.legal(board) and not has_line, f"the root {root!r} is a finished game")
    for word in [] if "/" in root else re.findall(r"[^,\s]+" if game.width > 9 else r"[^,\s]", root):
        require(not result and word.isdecimal() and int(word) - 1 in game.legal(board), f"bad root {root!r}")
        board, result = game.play(board, int(word) - 1)
    claims = [check_strategy(game, board, result, file) for _ in range(file.number())]
    require(1 <= len(claims) <= 256 and not file.read(), "the number of strategies is wrong")
    return [f"{game.width}x{game.height}, connect {game.connect}, from {root or '-'}: {claim}" for claim in claims]


if __name__ == "__main__":
    try:
        require(len(sys.argv) == 2, "usage: check_connect.py FILE")
        print(*check(Path(sys.argv[1]).read_bytes()), sep="\n")
    except (UnsoundError, ValueError, OSError, RecursionError, zlib.error) as error:
        print(f"{'unsound' if isinstance(error, UnsoundError) else 'error'}: {error}", file=sys.stderr)
        sys.exit(1 if isinstance(error, UnsoundError) else 2)
