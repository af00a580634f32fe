
// The board. A cell has its halite in its upper half and any ship in its lower half, so that both can be read.

const CELL = 34;
const SHIP_DROP = 6;
const SIDE = CELL * (size + 2);
const TRAIL = 12;
const RED = "#d00000";

const centre = (cell) => [CELL * ((cell % size) + 1.5), CELL * (Math.floor(cell / size) + 1.5)];
/** Where a ship on `cell` is drawn. */
const berth = (cell) => [centre(cell)[0], centre(cell)[1] + SHIP_DROP];
const brief = (halite) => (halite < 10000 ? halite : halite.toLocaleString("en", { notation: "compact" }));

function square(parent, cell, inset, attributes) {
  const [x, y] = centre(cell);
  const side = CELL - 2 * inset;
  return put(parent, "rect", { x: x - side / 2, y: y - side / 2, width: side, height: side, ...attributes });
}

/** A step across an edge is drawn as two stubs, one on each side. */
function drawRoute(parent, cells, colour, attributes = {}) {
  if (cells.length === 0) return;
  const side = CELL * size;
  const shortest = (gap) => gap - side * Math.trunc(gap / (side / 2 + 1));
  let d = `M${berth(cells[0])}`;
  for (let i = 1; i < cells.length; i++) {
    const [from, to] = [berth(cells[i - 1]), berth(cells[i])];
    const [dx, dy] = [shortest(to[0] - from[0]) / 2, shortest(to[1] - from[1]) / 2];
    d += `l${dx},${dy}M${to[0] - dx},${to[1] - dy}L${to}`;
  }
  const look = { fill: "none", stroke: colour, "stroke-width": 3, "stroke-linecap": "round", opacity: 0.8 };
  put(parent, "path", { class: "route", "data-end": cells.at(-1), d, ...look, ...attributes });
  const [cx, cy] = berth(cells.at(-1));
  put(parent, "circle", { cx, cy, r: 4, fill: colour });
}

function drawCells(board, frame, view, marks) {
  const highlights = new Set([...view.highlights, ...marks.flatMap((mark) => mark.cells)]);
  frame.cells.forEach((halite, cell) => {
    const shade = Math.round(255 - 110 * Math.sqrt(Math.min(1, halite / facts.richest)));
    const isMarked = highlights.has(cell);
    const fill = isMarked ? "yellow" : `rgb(${shade},${shade},${shade})`;
    square(board, cell, 0, { class: "cell", "data-cell": cell, fill, stroke: "#ddd" });
    const owner = players[frame.control[cell]];
    if (view.control && owner && !isMarked) square(board, cell, 0, { class: "control", fill: owner.colour, opacity: 0.25 });
  });
}

function drawRoutes(board, frame, view, marks) {
  for (const { id, owner, cell, plan } of shipsOf(frame)) {
    if (plan && (view.routes === String(owner) || view.ship === id)) drawRoute(board, [cell, ...plan[2]], players[owner].colour);
  }
  for (const route of marks.flatMap((mark) => mark.routes)) drawRoute(board, route, "#b58900");
  const trail = steps.slice(view.index, view.index + TRAIL + 1).map((later) => findShip(later, view.ship)?.cell);
  if (trail[0] !== undefined) {
    drawRoute(board, trail.filter((cell) => cell !== undefined), "#000", { class: "trail", "stroke-width": 1.5, "stroke-dasharray": "3 4" });
  }
}

/** Frames the cell of a collision and, before it, draws each ship's move there. */
function drawCollision(board, frame, loss) {
  square(board, loss.cell, -2, { class: "collision", "data-cell": loss.cell, fill: "none", stroke: RED, "stroke-width": 3 });
  for (const { from } of loss.ships.filter((ship) => ship.from !== null && frame.step < loss.step)) {
    drawRoute(board, [from, loss.cell], RED, { class: "approach", "stroke-width": 5, opacity: 1 });
  }
}

function drawBoard(view) {
  const [board, frame, loss] = [$("board"), steps[view.index], view.loss];
  const marks = about.marks.filter((mark) => mark.step === frame.step);
  board.replaceChildren();
  for (let line = 0; line < size; line++) {
    const along = CELL * (line + 1.5);
    for (const edge of [CELL * 0.65, CELL * (size + 1.35)]) {
      put(board, "text", { class: "coordinate", x: along, y: edge + 4, fill: "#5b6570" }, line);
      put(board, "text", { class: "coordinate", x: edge, y: along + 4, fill: "#5b6570" }, line);
    }
  }
  drawCells(board, frame, view, marks);
  frame.fleets.forEach((fleet, owner) => {
    for (const cell of fleet.yards) {
      square(board, cell, 2, { class: "yard", "data-cell": cell, fill: "none", stroke: players[owner].colour, "stroke-width": 3 });
    }
  });
  drawRoutes(board, frame, view, marks);
  if (loss) drawCollision(board, frame, loss);
  frame.cells.forEach((halite, cell) => {
    const [x, y] = centre(cell);
    if (halite > 0) put(board, "text", { class: "halite", "data-cell": cell, x, y: y - 5 }, brief(halite));
  });
  for (const { id, owner, cell, cargo } of shipsOf(frame)) {
    const [x, y] = berth(cell);
    const isChosen = id === view.ship || loss?.ships.some((ship) => ship.id === id);
    const look = { fill: players[owner].colour, stroke: isChosen ? "#000" : "#fff", "stroke-width": isChosen ? 2.5 : 1 };
    put(board, "rect", { class: "ship", "data-ship": id, "data-cell": cell, x: x - 14, y: y - 7.5, width: 28, height: 16, rx: 8, ...look });
    put(board, "text", { x, y: y + 4.5, fill: "#fff" }, cargo > 0 ? brief(cargo) : players[owner].letter);
  }
}

function cellAt(event) {
  const point = pointIn($("board"), event);
  const [x, y] = [Math.floor(point.x / CELL) - 1, Math.floor(point.y / CELL) - 1];
  return x >= 0 && x < size && y >= 0 && y < size ? y * size + x : null;
}

/** Brings `cell` to the middle of a board that is larger than its frame. */
function scrollBoardTo(cell) {
  const [frame, scale] = [$("frame"), $("board").clientWidth / SIDE];
  const [x, y] = centre(cell);
  frame.scrollTo(x * scale - frame.clientWidth / 2, y * scale - frame.clientHeight / 2);
}
