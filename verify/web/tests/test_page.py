"""Plays whole games on the built page in headless Chromium, with real clicks and keys.

PAGE names the page, and OWN_PAGE one built with own_game/games.rs. Screenshots go to SCREENSHOTS, if that is set.
"""

import base64
import os
import re
import shutil
import unittest
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ENDINGS = ("You win", "You lose", "A draw")
# A busy machine may hold up any step.
PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)


def connect_four_winner(moves):
    cells = {(int(column), moves[:ply].count(column)): ply % 2 for ply, column in enumerate(moves)}
    for (column, row), seat in cells.items():
        for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
            if all(cells.get((column + across * step, row + up * step)) == seat for step in range(4)):
                return seat
    return None


def hex_winner(moves):
    for seat in (0, 1):
        stones = {(ord(move[0]) - ord("a"), int(move[1:]) - 1) for move in moves[seat::2]}
        chain = [stone for stone in stones if stone[1 - seat] == 0]
        for column, row in chain:
            near = {(column + x, row + y) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1))}
            chain += near & stones - set(chain)
        if any(stone[1 - seat] == 8 for stone in chain):
            return seat
    return None


WINNERS = {"Connect Four": connect_four_winner, "Hex": hex_winner}


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        playwright = cls.enterClassContext(sync_playwright())
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        cls.browser = cls.enterClassContext(playwright.chromium.launch(executable_path=chromium))

    def open(self, game, *, seat="first", time="0.1 s", width=1000, variable="PAGE"):
        self.page = self.enterContext(self.browser.new_page(viewport={"width": width, "height": 800}))
        self.page.set_default_timeout(PATIENCE)
        faults, address = [], Path(os.environ[variable]).resolve().as_uri()
        self.page.on("pageerror", faults.append)
        self.page.on("request", lambda request: request.url == address or faults.append(request.url))
        self.addCleanup(self.assertEqual, faults, [])
        self.page.goto(address)
        self.page.locator("#time").select_option(label=time)
        self.page.locator("#game").select_option(label=game)
        self.page.locator("#seat").select_option(label=seat)

    def text(self, name):
        return self.page.locator(f"#{name}").text_content()

    def moves(self):
        return self.text("played").split()[1:]

    def is_over(self):
        """Waits for the engine, and says whether the game has ended."""
        expect(self.page.locator("#status")).not_to_contain_text("thinking")
        self.assertTrue(self.text("status").startswith(("Your move", *ENDINGS)), self.text("status"))
        return self.text("status") in ENDINGS

    def playable(self):
        return self.page.locator('.cell[aria-disabled="false"]')

    def stones(self):
        return self.page.locator('.stone[visibility="visible"]').count()

    def focused(self):
        return self.page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.id")

    def photograph(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{name.lower().replace(' ', '-')}.png"), full_page=True)

    def check_ending(self, game, seat):
        winner = WINNERS[game](self.moves())
        self.assertEqual(self.text("status"), {seat: "You win", 1 - seat: "You lose", None: "A draw"}[winner])
        self.assertIsNone(WINNERS[game](self.moves()[:-1]))
        self.assertEqual((self.stones(), self.playable().count()), (len(self.moves()), 0))

    def test_the_engine_is_small(self):
        encoded = re.search(r'WASM = "(.*?)"', Path(os.environ["PAGE"]).read_text())[1]
        self.assertLess(len(base64.b64decode(encoded)), 500_000)

    def test_whole_games_by_clicking(self):
        for game in WINNERS:
            with self.subTest(game):
                self.open(game)
                while not self.is_over():
                    self.playable().nth(self.playable().count() // 2).click()
                self.check_ending(game, 0)
                self.photograph(game)

                ending = self.moves()
                self.page.locator("#undo").click()
                self.assertEqual(self.moves(), ending[: (len(ending) - 1) // 2 * 2])
                self.assertEqual((self.is_over(), self.stones()), (False, len(self.moves())))
                self.page.locator("#restart").click()
                self.assertEqual((self.moves(), self.stones(), self.text("status")), ([], 0, "Your move"))

    def test_whole_games_by_keyboard_on_a_phone(self):
        for game, columns in (("Connect Four", 7), ("Hex", 9)):
            with self.subTest(game):
                self.open(game, seat="second", width=375)
                self.page.locator("#time").focus()
                self.page.keyboard.press("Tab")
                # To and fro along the rows, playing wherever that is allowed.
                forward = "ArrowUp" if game == "Connect Four" else "ArrowDown"
                row = [["ArrowRight"] * (columns - 1), ["ArrowLeft"] * (columns - 1)]
                keys = iter([*row[0], forward, *row[1], forward] * 9)
                while not self.is_over():
                    while self.page.evaluate("document.activeElement.ariaDisabled") == "true":
                        self.page.keyboard.press(next(keys))
                    before = len(self.moves())
                    self.page.keyboard.press("Enter" if before % 4 == 1 else "Space")
                    self.assertGreater(len(self.moves()), before)
                self.check_ending(game, 1)
                self.assertEqual(self.page.evaluate("[document.documentElement.scrollWidth, scrollY]"), [375, 0])
                self.assertGreaterEqual(self.page.locator(".cell").first.bounding_box()["width"], 24)
                self.photograph(f"{game} phone")

                ending = self.moves()
                self.page.keyboard.press("Tab")
                self.assertEqual(self.focused(), "undo")
                self.page.keyboard.press("Enter")
                self.assertLess(len(self.moves()), len(ending))

    def test_the_arrow_keys_undo_each_other(self):
        self.open("Hex")
        self.page.get_by_label("e5: empty").focus()
        for key, cell in (("Down", "e6"), ("Up", "e5"), ("Right", "f5"), ("Left", "e5"), ("Up", "e4")):
            self.page.keyboard.press(f"Arrow{key}")
            self.assertEqual(self.focused(), f"{cell}: empty")

    def test_the_page_answers_while_the_engine_thinks(self):
        for game, progress in (("Connect Four", r"^Depth \d+"), ("Hex", r"\d+% .* \d+ simulations")):
            with self.subTest(game):
                self.open(game, time="5 s")
                # So long that only Undo can end it, however slow the machine.
                self.page.evaluate("document.querySelector('#time option:checked').value = 1e9")
                self.playable().nth(3).click()
                expect(self.page.locator("#thought")).to_have_text(re.compile(progress))
                for _ in range(3):
                    expect(self.page.locator("#thought")).not_to_have_text(self.text("thought"))
                self.photograph(f"{game} thinking")
                self.page.locator(".cell").last.click(force=True)
                self.assertEqual((self.text("status"), len(self.moves())), ("The engine is thinking", 1))
                expect(self.page.locator("#colour")).to_be_hidden()
                self.page.locator("#undo").click()
                self.assertEqual((self.text("status"), self.moves(), self.text("thought")), ("Your move", [], ""))
                expect(self.page.locator("#colour")).to_be_visible()

    def test_a_copy_plays_a_game_of_its_own(self):
        self.open("Race to 20", seat="third", width=375, variable="OWN_PAGE")
        self.assertFalse(self.is_over())
        self.photograph("own game")
        self.page.locator("#moves button").last.focus()
        while not self.is_over():
            self.assertEqual(self.page.locator("#moves button").all_text_contents(), ["2", "4", "6"])
            self.page.keyboard.press("Enter")
        dice, rolls = ([int(move) for move in self.moves()[start::2]] for start in (0, 1))
        self.assertTrue(all(1 <= roll <= sides for sides, roll in zip(dice, rolls, strict=True)))
        self.assertEqual(self.text("diagram"), f"<b>{sum(rolls)}</b> of 20")
        self.assertEqual(self.text("status"), "You win" if len(rolls) % 3 == 0 else "You lose")


if __name__ == "__main__":
    unittest.main()
