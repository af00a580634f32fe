// Draws a board as SVG, and lets a pointer or the keyboard choose a cell.

const corner = (index) => [Math.sin((index * Math.PI) / 3), Math.cos((index * Math.PI) / 3)].map((x) => x / Math.sqrt(3));
const OUTLINES = { Square: "-.5,-.5 .5,-.5 .5,.5 -.5,.5", Hexagon: [0, 1, 2, 3, 4, 5].map(corner).join(" ") };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function addShape(parent, tag, attributes) {
  const shape = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

class BoardView {
  // `play` is given the move of a cell that is chosen.
  constructor(svg, board, play) {
    this.cells = board.cells;
    svg.replaceChildren();
    for (const [seat, [[x1, y1], [x2, y2]]] of board.lines) {
      addShape(svg, "line", { x1, y1, x2, y2, stroke: board.colours[seat] });
    }
    for (const [text, [x, y]] of board.labels) addShape(svg, "text", { x, y, "aria-hidden": true }).textContent = text;
    this.shapes = board.cells.map((cell, index) => {
      const shape = addShape(svg, "g", { class: "cell", role: "button", transform: `translate(${cell.at})` });
      addShape(shape, "polygon", { points: OUTLINES[board.shape] });
      addShape(shape, "circle", { class: "stone", r: 0.38 });
      addShape(shape, "circle", { class: "last", r: 0.11 });
      addShape(shape, "circle", { class: "ring", r: 0.44 });
      const choose = () => this.cells[index].click !== null && play(this.cells[index].click);
      shape.addEventListener("click", choose);
      shape.addEventListener("keydown", (event) => this.onKey(event, index, choose));
      shape.addEventListener("focusin", () => this.setTabStop(index));
      shape.addEventListener("pointerenter", () => this.point(this.cells[index].click));
      shape.addEventListener("pointerleave", () => this.point(null));
      return shape;
    });
    this.setTabStop(0);
    const { x, y, width, height } = svg.getBBox();
    svg.setAttribute("viewBox", [x - 0.15, y - 0.15, width + 0.3, height + 0.3].join(" "));
  }

  // The cells that have changed are marked as the last move, if `isForward`.
  update(board, seats, isForward) {
    board.cells.forEach(({ name, owner, click }, index) => {
      const [shape, isEmpty] = [this.shapes[index], owner === null];
      const isLast = isForward && !isEmpty && owner !== this.cells[index].owner;
      shape.setAttribute("aria-label", `${name}: ${isEmpty ? "empty" : seats[owner]}`);
      shape.setAttribute("aria-disabled", click === null);
      shape.querySelector(".stone").setAttribute("fill", isEmpty ? "none" : board.colours[owner]);
      shape.querySelector(".stone").setAttribute("visibility", isEmpty ? "hidden" : "visible");
      shape.querySelector(".last").setAttribute("visibility", isLast ? "visible" : "hidden");
    });
    this.cells = board.cells;
    this.point(null);
  }

  // Lights every cell that makes the move, such as a whole column.
  point(move) {
    this.shapes.forEach((shape, index) => shape.classList.toggle("pointed", move !== null && this.cells[index].click === move));
  }

  // Tab stops at one cell only, so that it can get past the board.
  setTabStop(stop) {
    this.shapes.forEach((shape, index) => shape.setAttribute("tabindex", index === stop ? 0 : -1));
  }

  onKey(event, index, choose) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) this.shapes[this.neighbour(index, ARROWS[event.key])].focus();
    else if (event.key === "Enter" || event.key === " ") choose();
    else return;
    event.preventDefault();
  }

  // The nearest cell in a direction, or this one if there is none.
  neighbour(from, [across, down]) {
    let [nearest, least] = [from, Infinity];
    this.cells.forEach((cell, index) => {
      const [x, y] = cell.at.map((at, axis) => at - this.cells[from].at[axis]);
      const [ahead, aside] = [x * across + y * down, x * down - y * across];
      // Of two hexagons that are equally near, down takes the right one and up the left, so that they undo each other.
      const distance = Math.hypot(x, y) - 0.01 * aside;
      if (ahead > Math.abs(aside) && distance < least) [nearest, least] = [index, distance];
    });
    return nearest;
  }
}
