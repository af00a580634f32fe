
// Steps through a reviewed game. The address remembers the place, as in #ply=12.

const $ = (id) => document.getElementById(id);
const { title, result, introduction, summaries, seats, plies, lines, pictures } = JSON.parse($("data").textContent);
const COLOURS = ["#0072b2", "#009e73", "#a64d9b", "#56616b", "#d55e00", "#7a6a00"];
const MISTAKE_COLOURS = { proven: "#b3261e", estimated: "#b86e00" };
const MARGIN = { left: 30, right: 12, top: 20, bottom: 38 };
const mistakes = plies.flatMap(({ mistake }, index) => (mistake ? [index + 1] : []));
let current = 0;

/** Appends an element of the parent's kind, HTML or SVG. */
function add(parent, tag, text = "", attributes = {}) {
  const child = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  Object.entries(attributes).forEach(([name, value]) => child.setAttribute(name, value));
  child.textContent = text;
  return child;
}

const plotWidth = () => $("chart").clientWidth - MARGIN.left - MARGIN.right;
const x = (ply) => MARGIN.left + (plotWidth() * ply) / plies.length;
const y = (value) => MARGIN.top + (($("chart").clientHeight - MARGIN.top - MARGIN.bottom) * (1 - value)) / 2;

function drawAxes(chart) {
  for (const value of [1, 0, -1]) {
    add(chart, "line", "", { x1: x(0), x2: x(plies.length), y1: y(value), y2: y(value), stroke: "#c5ccd3" });
    add(chart, "text", value > 0 ? "+1" : value, { x: x(0) - 8, y: y(value) + 4, "text-anchor": "end" });
  }
  const spacing = [1, 2, 5, 10, 20, 50, 100, 200].find((gap) => x(gap) - x(0) >= 36) ?? 500;
  for (let ply = 0; ply <= plies.length; ply += spacing) {
    add(chart, "text", ply, { x: x(ply), y: y(-1) + 34, "text-anchor": "middle" });
  }
  const [top, bottom] = seats.length === 2 ? seats.map((seat) => `${seat} wins`) : ["win", "loss"];
  add(chart, "text", top, { x: x(0), y: y(1) - 8, fill: "#525c66" });
  add(chart, "text", bottom, { x: x(0), y: y(-1) + 18, fill: "#525c66" });
}

function drawChart() {
  const chart = $("chart");
  chart.replaceChildren();
  drawAxes(chart);
  add(chart, "line", "", { id: "now", y1: y(1), y2: y(-1), stroke: "#1c2126" });
  const radius = Math.max(1.5, Math.min(3.5, (x(1) - x(0)) / 2));
  lines.forEach((points, seat) => {
    const stroke = COLOURS[seat % COLOURS.length];
    const path = points.map(([ply, value]) => `${x(ply)},${y(value)}`).join(" ");
    add(chart, "polyline", "", { points: path, fill: "none", stroke, "stroke-width": 1.5 });
    for (const [ply, value, isProven] of points) {
      const centre = { cx: x(ply), cy: y(value) };
      add(chart, "circle", "", { ...centre, class: "value", r: radius, stroke, fill: isProven ? stroke : "#fff" });
      const ring = MISTAKE_COLOURS[plies[ply - 1]?.mistake];
      if (ring) add(chart, "circle", "", { ...centre, class: "mistake", r: 6.5, stroke: ring, "stroke-width": 2, fill: "none" });
    }
  });
}

function drawSummary() {
  document.title = $("title").textContent = `Review: ${title}`;
  [result, ...summaries].forEach((text) => add($("summary"), "p", text));
  add($("legend"), "span", "The value by ply. A full dot is proven, a hollow one estimated, and a ring marks a mistake. ");
  if (seats.length !== 2) {
    seats.forEach((seat, index) => add($("legend"), "b", `● ${seat} `, { style: `color:${COLOURS[index % COLOURS.length]}` }));
  }
  plies.forEach(({ player, played, marked, best, value, mistake }, index) => {
    const row = add($("moves"), "tr", "", { class: mistake ?? "" });
    [index + 1, player, marked, best === played ? "" : (best ?? ""), value].forEach((text) => add(row, "td", text));
    row.onclick = () => show(index + 1);
  });
}

function drawDetails(ply) {
  $("details").className = ply?.mistake ?? "";
  $("move").textContent = ply ? `${current}. ${ply.player}: ${ply.marked}` : "The start";
  $("verdict").textContent = ply?.verdict ?? "";
  $("values").replaceChildren();
  for (const [name, text] of Object.entries(ply ? { Before: ply.before, After: ply.after } : { Value: plies[0].before })) {
    add($("values"), "dt", name);
    add($("values"), "dd", text);
  }
  $("comment").textContent = (ply ? ply.comment : introduction) ?? "";
}

function markNow() {
  $("now").setAttribute("transform", `translate(${x(current)})`);
}

function show(ply) {
  current = Math.max(0, Math.min(plies.length, Math.round(ply) || 0));
  $("board").innerHTML = pictures[current];
  $("board").setAttribute("aria-label", current ? `The board after ply ${current}` : "The board at the start");
  drawDetails(plies[current - 1]);
  $("slider").value = current;
  $("step").textContent = `Ply ${current} of ${plies.length}`;
  markNow();
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = $("moves").rows[current - 1];
  row?.setAttribute("aria-current", "step");
  // Only the list scrolls, so that the board stays in sight.
  $("list").scrollTop = row ? row.offsetTop - $("list").clientHeight / 2 : 0;
}

const nextMistake = () => mistakes.find((ply) => ply > current) ?? mistakes[0] ?? current;
const previousMistake = () => mistakes.findLast((ply) => ply < current) ?? mistakes.at(-1) ?? current;
const TARGETS = [
  { button: "first", key: "Home", ply: () => 0 },
  { button: "back", key: "ArrowLeft", ply: () => current - 1 },
  { button: "forward", key: "ArrowRight", ply: () => current + 1 },
  { button: "last", key: "End", ply: () => plies.length },
  { button: "next-mistake", key: "n", ply: nextMistake },
  { key: "p", ply: previousMistake },
];

function listen() {
  for (const { button, ply } of TARGETS) if (button) $(button).onclick = () => show(ply());
  document.onkeydown = (event) => {
    const target = TARGETS.find(({ key }) => key.toLowerCase() === event.key.toLowerCase());
    if (!target || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(target.ply());
  };
  $("slider").oninput = () => show(Number($("slider").value));
  $("chart").onclick = ({ clientX }) => show(((clientX - $("chart").getBoundingClientRect().x - x(0)) / plotWidth()) * plies.length);
  // Browsers limit how often the address may change, so it follows only the end of a gesture.
  for (const gesture of ["click", "change", "keyup"]) {
    document.addEventListener(gesture, () => history.replaceState(null, "", `#ply=${current}`));
  }
  window.onhashchange = recall;
  // The chart's width also changes when a scroll bar appears.
  new ResizeObserver(redraw).observe(document.body);
}

function redraw() {
  drawChart();
  markNow();
}

function recall() {
  show(Number(new URLSearchParams(location.hash.slice(1)).get("ply")));
}

$("slider").max = plies.length;
$("next-mistake").disabled = mistakes.length === 0;
drawSummary();
drawChart();
listen();
recall();
redraw();
