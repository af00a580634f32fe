// Runs the game. The build script puts WASM, the module in base 64, and board.js before this.

// The engine gives way after this long, so that the browser can draw a frame and take input.
const SLICE_MILLISECONDS = 10;
const STATUS = { ToMove: "Your move", Waiting: "The engine is thinking", Won: "You win", Lost: "You lose", Drawn: "A draw" };
const ORDINALS = ["first", "second", "third", "fourth"];

const byId = (id) => document.getElementById(id);
const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];
let wasm, games, view, boardView, timer;

function call(name, ...numbers) {
  const length = wasm[name](...numbers);
  const result = JSON.parse(new TextDecoder().decode(new Uint8Array(wasm.memory.buffer, wasm.answer() >>> 0, length)));
  if ("Err" in result) throw new Error(result.Err);
  return result.Ok;
}

// Shows the position that a call has led to, and sets the engine going if it is to move.
function show(next, isForward) {
  clearTimeout(timer);
  view = next;
  const last = view.played.length ? `. The last was ${view.played.at(-1)}.` : "";
  byId("status").textContent = STATUS[view.status] + (view.status === "ToMove" ? last : "");
  byId("thought").textContent = view.thought;
  byId("played").textContent = view.played.length ? `Moves: ${view.played.join(" ")}` : "";
  // A disabled button would lose the keyboard's focus.
  byId("undo").setAttribute("aria-disabled", !view.can_undo);
  byId("diagram").textContent = view.diagram;
  if (view.board) {
    boardView.update(view.board, view.seats, isForward);
    byId("colour").style.background = view.board.colours[byId("seat").value];
    // It is the person's, and beside "The engine is thinking" would pass for the engine's.
    byId("colour").style.visibility = view.status === "Waiting" ? "hidden" : "visible";
  }
  showButtons();
  if (view.status === "Waiting") timer = setTimeout(think, 0, performance.now());
}

// A button for each legal move that no cell makes.
function showButtons() {
  const [row, onBoard] = [byId("moves"), new Set(view.board?.cells.map((cell) => cell.click))];
  const hadFocus = row.contains(document.activeElement);
  row.replaceChildren();
  view.moves.forEach((text, index) => {
    if (onBoard.has(index)) return;
    const button = row.appendChild(document.createElement("button"));
    button.textContent = text;
    button.addEventListener("click", () => play(index));
  });
  // The row holds the focus while it has no buttons.
  row.tabIndex = -1;
  if (hadFocus) (row.firstChild ?? row).focus();
}

function think(started) {
  const mustMove = performance.now() - started + SLICE_MILLISECONDS >= Number(byId("time").value);
  const next = call("think", SLICE_MILLISECONDS, mustMove);
  if (next.ply !== view.ply) return show(next, true);
  byId("thought").textContent = next.thought;
  timer = setTimeout(think, 0, started);
}

function play(index) {
  show(call("play", index), true);
}

function openGame() {
  clearTimeout(timer);
  const [title, help] = games[byId("game").value];
  document.title = byId("title").textContent = title;
  byId("help").textContent = help;
  const opened = call("open", Number(byId("game").value), newSeed());
  byId("seat").replaceChildren(...opened.seats.map((name, seat) => new Option(ORDINALS[seat] ?? name, seat)));
  for (const id of ["board", "colour"]) byId(id).toggleAttribute("hidden", !opened.board);
  byId("diagram").hidden = Boolean(opened.board);
  boardView = opened.board && new BoardView(byId("board"), opened.board, play);
  show(opened, false);
}

function restart() {
  show(call("restart", Number(byId("seat").value), newSeed()), false);
}

// A panic in the game's rules arrives here too, as a trap.
addEventListener("error", (event) => {
  clearTimeout(timer);
  byId("status").textContent = `Stopped: ${event.error?.message ?? event.message}`;
});

const bytes = Uint8Array.from(atob(WASM), (letter) => letter.charCodeAt(0));
wasm = (await WebAssembly.instantiate(bytes, { page: { milliseconds: () => performance.now() } })).instance.exports;
games = call("list_games");
byId("game").replaceChildren(...games.map(([title], index) => new Option(title, index)));
byId("game").addEventListener("change", openGame);
byId("seat").addEventListener("change", restart);
byId("restart").addEventListener("click", restart);
byId("undo").addEventListener("click", () => view.can_undo && show(call("undo"), false));
openGame();
