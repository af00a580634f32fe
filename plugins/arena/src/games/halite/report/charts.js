
// The charts. They are drawn in the screen's own pixels, so that their text is as large on a phone as on a desk.

const PLOT = { left: 52, right: 14, top: 10, bottom: 34, height: 180 };
const WINDOW = 20;
/** The room that a dot takes in a lane. */
const DOT = 13;
/** The width of each player's turn along equal lines. */
const STRIPE = 7;

/** The width of each chart, and for each legend's figures a function that updates them. */
const charts = { width: 0, legends: [] };

const across = (step) => PLOT.left + ((charts.width - PLOT.left - PLOT.right) * (step - FIRST)) / Math.max(1, LAST - FIRST);

function ticks(from, to) {
  const rough = Math.max(1, (to - from) / 5);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.ceil(from / gap);
  return Array.from({ length: Math.floor(to / gap) - first + 1 }, (_, i) => (first + i) * gap);
}

/** Adds a figure whose plot is `height` high, with the steps along it. `figureAt` gives a player's entry in the legend. */
function chart(id, title, note, height, figureAt, axis = "step") {
  const figure = put($("charts"), "figure", { id });
  put(put(figure, "figcaption", {}, title), "span", {}, note);
  const legend = put(figure, "ul", { class: "legend" });
  players.forEach(({ name, colour }, owner) => {
    const entry = put(legend, "li", { style: `--colour:${colour}` });
    put(entry, "span", { class: "name", title: name }, name);
    const value = put(entry, "b");
    charts.legends.push((index) => (value.textContent = figureAt(owner, index)));
  });
  const floor = PLOT.top + height;
  const svg = put(figure, "svg", { viewBox: `0 0 ${charts.width} ${floor + PLOT.bottom}`, role: "img", "aria-label": title });
  for (const step of ticks(FIRST, LAST)) put(svg, "text", { x: across(step), y: floor + 15, "text-anchor": "middle" }, step);
  put(svg, "text", { x: across((FIRST + LAST) / 2), y: floor + 30, "text-anchor": "middle", fill: "#5b6570" }, axis);
  put(svg, "line", { class: "now", y1: PLOT.top, y2: floor, stroke: "#1c2126", "stroke-dasharray": "2 3" });
  return svg;
}

function rule(svg, y, stroke) {
  put(svg, "line", { x1: PLOT.left, x2: charts.width - PLOT.right, y1: y, y2: y, stroke });
}

/**
 * A line for each player, which ends when the player is out and has a gap where `valuesOf` gives null. Returns the
 * chart, and where a player's value at a step is drawn.
 */
function lineChart(id, title, note, valuesOf, format = number) {
  const series = ledgers.map((ledger) => valuesOf(ledger).slice(0, ledger.length));
  const figureAt = (owner, index) => {
    const value = series[owner][index];
    return value === undefined ? "out" : value === null ? "no ships" : format(value);
  };
  const svg = chart(id, title, note, PLOT.height, figureAt);
  const ceiling = 1.05 * Math.max(1, most(series.flat()));
  const up = (value) => PLOT.top + PLOT.height * (1 - value / ceiling);
  for (const value of ticks(0, ceiling)) {
    rule(svg, up(value), value ? "#e6e9ec" : "#8a949e");
    const label = ceiling < 1e6 ? number(value) : value.toLocaleString("en", { notation: "compact" });
    put(svg, "text", { x: PLOT.left - 8, y: up(value) + 4, "text-anchor": "end" }, label);
  }
  const spot = (owner, index) => [across(FIRST + index), up(series[owner][index])].map((coordinate) => coordinate.toFixed(1));
  const lines = series.map((values, owner) => {
    const leg = (value, i) => (value === null ? "" : `${(values[i - 1] ?? null) === null ? "M" : "L"}${spot(owner, i)}h0`);
    return put(svg, "path", { class: "line", d: values.map(leg).join(""), stroke: players[owner].colour });
  });
  // Each line is drawn again in upright stripes of its own, so that equal lines take turns on top.
  lines.forEach((line, owner) => {
    put(line, "title", {}, players[owner].name);
    const lefts = Array.from({ length: charts.width / STRIPE / lines.length }, (_, i) => STRIPE * (i * lines.length + owner));
    const d = lefts.map((left) => `M${left},0h${STRIPE}v${PLOT.height + PLOT.bottom}h${-STRIPE}z`).join("");
    put(put(svg, "clipPath", { id: `${id}-${owner}` }), "path", { d });
    const stripes = svg.appendChild(line.cloneNode(true));
    stripes.setAttribute("class", "stripes");
    stripes.setAttribute("clip-path", `url(#${id}-${owner})`);
  });
  return { svg, spot };
}

/** Gives each of `dots`, which are in order of step, the lowest row in which it covers no other. Returns the rows used. */
function stack(dots) {
  const ends = [];
  for (const dot of dots) {
    const free = ends.findIndex((end) => end + DOT <= across(dot.step));
    dot.row = free < 0 ? ends.length : free;
    ends[dot.row] = across(dot.step);
  }
  return Math.max(2, ends.length);
}

/** A lane for each player, as high as its stacks of dots need. A dot has a `step`, a `text` and `attributes`. */
function laneChart(id, title, note, dotsOf, figureAt, axis) {
  const lanes = ledgers.map(dotsOf).map((dots) => ({ dots, height: DOT * stack(dots) + 8 }));
  const svg = chart(id, title, note, sum(lanes.map((lane) => lane.height)), figureAt, axis);
  let floor = PLOT.top;
  lanes.forEach(({ dots, height }, owner) => {
    const { letter, colour } = players[owner];
    floor += height;
    rule(svg, floor, "#8a949e");
    put(svg, "text", { x: PLOT.left - 14, y: floor - 5, "text-anchor": "end", fill: colour, "font-weight": 700 }, letter);
    for (const { step, row, text, isSquare, attributes } of dots) {
      const side = DOT - 3;
      const box = { x: across(step) - side / 2, y: floor - DOT * (row + 1), width: side, height: side, rx: isSquare ? 0 : side };
      put(put(svg, "rect", { class: "dot", ...box, fill: colour, stroke: colour, ...attributes }), "title", {}, text);
    }
  });
}

/** For each step, the sum of `amountOf` over the `items` up to then. They are in order of `stepOf`. */
function runningTotals(items, stepOf, amountOf) {
  let [next, total] = [0, 0];
  return steps.map(({ step }) => {
    while (next < items.length && stepOf(items[next]) <= step) total += amountOf(items[next++]);
    return total;
  });
}

/** The halite mined per ship per turn in the rounds up to each step, or null at a step with no ship. */
function miningRates({ fleets }) {
  return fleets.map((fleet, index) => {
    const recent = fleets.slice(Math.max(0, index - WINDOW), index + 1);
    const shipRounds = sum(recent.slice(0, -1).map((earlier) => earlier.ships.length));
    return fleet.ships.length === 0 ? null : sum(recent.slice(1).map((later) => later.mined)) / Math.max(1, shipRounds);
  });
}

function drawLosses() {
  const dot = (loss) => ({
    step: loss.step,
    text: `Step ${loss.step}: ${describeLoss(loss)}. Cost ${number(lossCost(loss))}`,
    isSquare: isYard(loss),
    attributes: { "data-loss": loss.id, ...(isYard(loss) ? { stroke: "#000" } : {}) },
  });
  const note = "A dot is a ship, and a square a shipyard. Click one to see what happened";
  laneChart("losses", "Losses", note, ({ lost }) => lost.map(dot), (owner) => `${ledgers[owner].lost.length} in all`);
}

function drawBuilding() {
  const { svg, spot } = lineChart("building", "When building stopped", "Ships built so far; the dot is the last", ({ built }) =>
    runningTotals(built, (career) => career.built, () => 1),
  );
  ledgers.forEach(({ built, length }, owner) => {
    const { id, built: step } = built.at(-1) ?? {};
    if (!id || length === 0) return;
    const [cx, cy] = spot(owner, Math.min(step - FIRST, length - 1));
    // A dot grows for each that will be drawn on top of it.
    const isSame = (rival) => rival.built.length === built.length && rival.built.at(-1).built === step;
    const r = 4.5 + 2 * ledgers.slice(owner + 1).filter(isSame).length;
    const dot = put(svg, "circle", { cx, cy, r, fill: players[owner].colour, "data-ship": id, "data-step": step });
    put(dot, "title", {}, `${players[owner].letter}'s ship ${id}, the last of ${built.length}`);
  });
}

function drawRepayment() {
  const dot = ({ id, built, banked }) => ({
    step: built,
    text: `Ship ${id} banked ${number(banked)}`,
    attributes: { "data-ship": id, "data-step": built, ...(banked < facts.spawnCost ? { class: "dot unpaid" } : { fill: "#fff" }) },
  });
  const share = (owner) => `${ledgers[owner].unpaid.length} of ${ledgers[owner].judged.length}`;
  const note = "A solid dot banked less than its price, and a hollow one repaid it";
  laneChart("repayment", "Ships that never repaid", note, ({ judged }) => judged.map(dot), share, "step built");
}

/** Draws the charts afresh if their width has changed. */
function drawCharts() {
  const width = parseFloat(getComputedStyle($("charts")).gridTemplateColumns);
  if (width === charts.width) return;
  Object.assign(charts, { width, legends: [] });
  $("charts").replaceChildren();
  lineChart("banks", "Bank", "Halite banked and not spent", ({ fleets }) => fleets.map((fleet) => fleet.bank));
  lineChart("mining", "Halite per ship per turn", `Mined, over the last ${WINDOW} steps`, miningRates, (rate) => rate.toFixed(1));
  drawLosses();
  drawRepayment();
  lineChart("costs", "Cost of losses", "So far: prices, cargoes, and the mining that the ships would still have done", ({ lost }) =>
    runningTotals(lost, (loss) => loss.step, lossCost),
  );
  drawBuilding();
  lineChart("fleets", "Fleet", "Ships afloat", ({ fleets }) => fleets.map((fleet) => fleet.ships.length));
}

function markCharts(index) {
  for (const line of document.querySelectorAll(".now")) line.setAttribute("transform", `translate(${across(FIRST + index)})`);
  for (const update of charts.legends) update(index);
}
