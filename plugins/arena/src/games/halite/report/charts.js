
// The charts and the table of each player's economy.

const [FIRST, LAST] = [steps[0].step, steps.at(-1).step];
const PLOT = { width: 540, height: 220, left: 52, right: 12, top: 10, bottom: 34 };
const WINDOW = 20;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const most = (values) => values.reduce((best, value) => Math.max(best, value), 0);
const across = (step) => PLOT.left + ((PLOT.width - PLOT.left - PLOT.right) * (step - FIRST)) / Math.max(1, LAST - FIRST);
const lossCost = (career) => facts.spawnCost + career.end.cargo;

const ledgers = players.map((_, owner) => {
  const careers = facts.careers.filter((career) => career.owner === owner);
  const built = careers.filter((career) => career.built > FIRST);
  // A ship that became a shipyard was not bought to repay itself.
  const judged = built.filter((career) => career.end?.fate !== "converted");
  const fleets = steps.map((frame) => frame.fleets[owner]);
  /** The halite mined for each ship and turn, in the rounds between two places in `steps`. */
  const rate = (from, to) =>
    sum(fleets.slice(from + 1, to + 1).map((fleet) => fleet.mined)) / Math.max(1, sum(fleets.slice(from, to).map((fleet) => fleet.ships.length)));
  return {
    built,
    judged,
    fleets,
    rate,
    lost: careers.filter((career) => career.end && career.end.fate !== "converted"),
    unpaid: judged.filter((career) => career.banked < facts.spawnCost),
    stopped: built.at(-1)?.built,
  };
});

function ticks(from, to) {
  const rough = Math.max(1, (to - from) / 5);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.ceil(from / gap);
  return Array.from({ length: Math.floor(to / gap) - first + 1 }, (_, i) => (first + i) * gap);
}

/** Adds a chart over the steps, from 0 up to `top`. Returns it, and the height of a value in it. */
function chart(id, title, note, top, axis = "step") {
  const figure = put($("charts"), "figure", { id });
  put(put(figure, "figcaption", {}, title), "span", {}, note);
  const svg = put(figure, "svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": title });
  const floor = PLOT.height - PLOT.bottom;
  const ceiling = 1.05 * Math.max(1, top);
  const up = (value) => floor - ((floor - PLOT.top) * value) / ceiling;
  for (const value of ticks(0, ceiling)) {
    put(svg, "line", { x1: PLOT.left, x2: across(LAST), y1: up(value), y2: up(value), stroke: value ? "#e6e9ec" : "#8a949e" });
    put(svg, "text", { x: PLOT.left - 6, y: up(value) + 4, "text-anchor": "end" }, number(value));
  }
  for (const step of ticks(FIRST, LAST)) put(svg, "text", { x: across(step), y: floor + 15, "text-anchor": "middle" }, step);
  put(svg, "text", { x: across((FIRST + LAST) / 2), y: floor + 30, "text-anchor": "middle", fill: "#5b6570" }, axis);
  put(svg, "line", { class: "now", y1: PLOT.top, y2: floor, stroke: "#1c2126", "stroke-dasharray": "2 3" });
  return { svg, up };
}

function lineChart(id, title, note, valuesOf) {
  const series = ledgers.map(valuesOf);
  const { svg, up } = chart(id, title, note, most(series.flat()));
  series.forEach((values, owner) => {
    const points = values.map((value, i) => `${across(FIRST + i).toFixed(1)},${up(value).toFixed(1)}`).join(" ");
    const line = put(svg, "polyline", { points, fill: "none", stroke: players[owner].colour, "stroke-width": 2 });
    put(line, "title", {}, players[owner].name);
  });
  return { svg, up };
}

/** A dot that says `text` when pointed at, and shows its ship at `shown` when clicked. */
function dot({ svg, up }, career, step, value, text, shown, attributes = {}) {
  const { colour, name } = players[career.owner];
  const position = { cx: across(step), cy: up(value), "data-ship": career.id, "data-step": shown };
  const circle = put(svg, "circle", { ...position, r: 3.5, fill: colour, stroke: colour, "fill-opacity": 0.7, ...attributes });
  put(circle, "title", {}, `${name}, ship ${career.id}: ${text}`);
}

function describeLoss({ end }) {
  const other = players[end.other]?.name;
  const how = { caught: `caught by ${other}`, rammed: `rammed a shipyard of ${other}`, tied: "sank in a tie", merged: "sank under its own fleet" };
  return `${how[end.fate]} at ${place(end.cell)} in step ${end.step}, losing cargo of ${number(end.cargo)}`;
}

function drawCharts() {
  lineChart("mining", "Halite per ship per turn", `Mined, over the last ${WINDOW} steps`, (ledger) =>
    steps.map((_, i) => ledger.rate(Math.max(0, i - WINDOW), i)),
  );

  const lost = ledgers.flatMap((ledger) => ledger.lost);
  const losses = chart("losses", "Ships lost", "What each cost: its price and its cargo. Click one to see it go", most(lost.map(lossCost)));
  for (const career of lost) dot(losses, career, career.end.step, lossCost(career), describeLoss(career), career.end.step - 1);

  const building = lineChart("building", "When building stopped", "Ships built so far; the dot is the last", (ledger) => {
    let count = 0;
    return steps.map(({ step }) => {
      while (ledger.built[count]?.built <= step) count++;
      return count;
    });
  });
  for (const { built, stopped } of ledgers.filter((ledger) => ledger.built.length > 0)) {
    dot(building, built.at(-1), stopped, built.length, `the last of ${built.length}, built in step ${stopped}`, stopped, { r: 5.5, "fill-opacity": 1 });
  }

  const judged = ledgers.flatMap((ledger) => ledger.judged);
  const top = Math.max(facts.spawnCost, most(judged.map((career) => career.banked)));
  const repaid = chart("repayment", "Ships that never repaid", "What each ship banked. The solid dots are below its price", top, "step built");
  put(repaid.svg, "line", { x1: PLOT.left, x2: across(LAST), y1: repaid.up(facts.spawnCost), y2: repaid.up(facts.spawnCost), stroke: "#b3261e" });
  for (const career of judged) {
    const look = career.banked < facts.spawnCost ? { class: "unpaid" } : { "fill-opacity": 0, "stroke-opacity": 0.6 };
    dot(repaid, career, career.built, career.banked, `banked ${number(career.banked)}`, career.built, look);
  }

  lineChart("banks", "Bank", "Halite banked and not spent", (ledger) => ledger.fleets.map((fleet) => fleet.bank));
  lineChart("fleets", "Fleet", "Ships afloat", (ledger) => ledger.fleets.map((fleet) => fleet.ships.length));
}

function drawSummary() {
  const columns = [
    ["Reward", ({ fleets }) => (fleets.at(-1).reward === null ? fleets.at(-1).status : number(fleets.at(-1).reward))],
    ["Halite per ship per turn", (ledger) => ledger.rate(0, steps.length - 1).toFixed(1)],
    ["Ships built", (ledger) => ledger.built.length],
    ["Last built in step", (ledger) => ledger.stopped ?? "never"],
    ["Never repaid", (ledger) => ledger.unpaid.length],
    ["Ships lost", (ledger) => ledger.lost.length],
    ["Cost of losses", (ledger) => number(sum(ledger.lost.map(lossCost)))],
  ];
  const head = put($("summary"), "tr");
  for (const title of ["Player", ...columns.map(([title]) => title)]) put(head, "th", { scope: "col" }, title);
  ledgers.forEach((ledger, owner) => {
    const row = put($("summary"), "tr");
    put(row, "th", { scope: "row", class: "name", style: `color:${players[owner].colour}` }, players[owner].name);
    for (const [, valueOf] of columns) put(row, "td", {}, valueOf(ledger));
  });
}
