// Uses the reports as a reader would, and leaves a verdict on the body. scripted.rs says what happens in scripted.html.

const frame = document.body.appendChild(document.createElement("iframe"));
const page = () => frame.contentWindow;
const all = (selector) => [...page().document.querySelectorAll(selector)];
const one = (selector) => page().document.querySelector(selector);
const texts = (selector) => all(selector).map((element) => element.textContent);
const box = (element) => element.getBoundingClientRect();
const middle = (element) => [box(element).x + box(element).width / 2, box(element).y + box(element).height / 2];
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const step = () => Number(one("#slider").value);
const yellow = () => all('.cell[fill="yellow"]').map((cell) => cell.dataset.cell).join();
const said = (words) => one("#selection").textContent.includes(words);
const row = (title) => [...all("#summary tr").find((row) => row.cells[0].textContent === title).cells].slice(1).map((cell) => Number(cell.textContent.replace(",", "")));
const total = (title) => row(title).reduce((sum, value) => sum + value);

/** Real timers fire less often on a busy machine, so the probe drives the page's own. */
const timers = new Map();
const tick = (times) => Array.from({ length: times }, () => timers.forEach((callback) => callback()));

function check(what, holds) {
  if (!holds) throw new Error(what);
}

async function load(begin) {
  await new Promise((loaded) => ((frame.onload = loaded), begin()));
  page().setInterval = (callback) => timers.set(1, callback).size;
  page().clearInterval = (id) => timers.delete(id);
}

const openReport = (file, width, height = 700) => load(() => Object.assign(frame, { width, height, src: file }));

function set(selector, value, event = "change") {
  one(selector).value = value;
  one(selector).dispatchEvent(new Event(event, { bubbles: true }));
}

/** Sends a mouse event to whatever is on top at the middle of `element`. */
function point(element, type = "click") {
  element.scrollIntoView({ block: "center", inline: "center" });
  const [clientX, clientY] = middle(element);
  page().document.elementFromPoint(clientX, clientY).dispatchEvent(new MouseEvent(type, { bubbles: true, clientX, clientY }));
}

/** Presses a key with the focus on `selector`, and says whether the page took it from the browser. */
function takes(selector, key) {
  return !one(selector).dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
}

function inSight(element) {
  const { left, right, top, bottom } = box(element);
  return left >= 0 && right <= page().innerWidth && top >= box(one("#controls")).bottom && bottom <= page().innerHeight;
}

function scoresAndCharts() {
  const names = [..."ABCD"].map((letter) => `${letter}: ${expected.name}`);
  check("a name stays text, and its letter tells it apart", texts("#summary tr:first-child div").join() === names.join() && !one("img"));
  check("each chart has a legend", all("figure").length === 7 && texts(".legend .name").join() === Array(7).fill(names).join());
  set("#step", 59);
  check("a step can be typed", step() === 59);
  check("the score has a label", one(".score header").textContent.endsWith("1st, score 2,000"));
  check("an eliminated player comes last, whatever its bank", texts(".reward").join(" ") === "2,000 2,000 1,190 -41");
  set("#step", 60);
  check("a step past the end is refused", step() === 59 && one("#mistake").textContent.includes("no step 60; expected from 0 to 59"));

  set("#step", 20);
  const now = (chart) => middle(one(`${chart} .now`))[0];
  for (const chart of ["#mining", "#banks", "#fleets", "#costs", "#building"]) {
    const ends = all(`${chart} .line`).map((line) => box(line).right);
    check(`a line ends with its fleet in ${chart}`, ends[3] < now(chart) + 5 && ends[3] > now(chart) - 15 && ends[0] > now(chart) + 100);
  }
  one("#banks").scrollIntoView({ block: "center" });
  const [, b, c] = all("#banks .line").map(middle);
  const onTop = Array.from({ length: 40 }, (_, i) => page().document.elementFromPoint(b[0] + i, b[1]).textContent[0]);
  check("equal lines are drawn as equal, and both show", b[1] === c[1] && onTop.includes("B") && onTop.includes("C"));
  for (const line of all("#costs .line")) {
    const points = line.getAttribute("d").match(/[\d.]+,[\d.]+/g).map((point) => point.split(",").map(Number));
    check("a running total never turns back or falls", points.slice(1).every(([x, y], i) => x > points[i][0] && y <= points[i][1]));
  }
  check("banking at the end is no loss, and a shipyard is one", row("Ships lost").join() === "2,3,3,1" && row("Shipyards lost").join() === "0,0,1,0");
  check("a loss costs its mining too", row("Mining lost")[0] > 0 && row("Cost of losses")[0] === 2 * 500 + 120 + row("Mining lost")[0]);
}

function everyLossCanBeReached() {
  const dots = all("#losses .dot");
  check("a dot and a row for each loss", dots.length > 0 && dots.length === total("Ships lost") + total("Shipyards lost") && dots.length === all("#list button").length);
  const boxes = dots.map(box);
  check("no dot covers another", boxes.every((a, i) => boxes.slice(0, i).every((b) => !overlap(a, b))));
  for (const dot of dots.slice(0, 12)) {
    point(dot);
    check("a dot leads to its own loss", said(` ${dot.dataset.loss} `) && inSight(one(".collision")) && inSight(one("#selection")));
  }
}

function aLossTellsWhatHappened() {
  one("#play").click();
  point(one('#losses [data-loss="0-7"]'));
  tick(3);
  check("a loss pauses just before it", step() === 9 && one("#play").textContent === "Play");
  check("a loss is told", said("caught by a lighter ship of B at 5,1") && said("B's ship 0-8 came from 6,1") && said("price 500 + cargo 120 + mining"));
  check("a loss is drawn", one(".collision").dataset.cell === "14" && all(".approach").length === 2);
  const button = one('#list [data-loss="0-10"] button');
  button.click();
  check("the list leads to a lost shipyard", step() === 19 && said("C's shipyard 0-10 was rammed by D"));
  one("#leave").click();
  check("the keyboard finds its way back", page().document.activeElement === button);
  set("#order", "cost");
  set("#whose", "0");
  check("the list is filtered and sorted", all("#list tr").map((row) => row.dataset.loss).join() === "0-7,0-5");
}

async function theBoard() {
  check("the board has its cells and coordinates", all(".cell").length === 81 && all(".coordinate").length === 36);
  set("#slider", 0, "input");
  check("the chosen cell is highlighted", yellow() === "8" && !one(".route"));
  const [halite, ship] = [one('.halite[data-cell="30"]'), one('.ship[data-cell="30"]')];
  check("the halite under a ship can be read", halite.textContent === "400" && middle(halite)[1] + box(halite).height / 4 < box(ship).top);
  set("#slider", 40, "input");
  check("marks show at their step", yellow() === "7,8" && all(".route").length === 1);
  check("most of a shipyard's cell shows round its ship", box(one('.ship[data-cell="10"]')).height < box(one('.cell[data-cell="10"]')).height * 0.55);

  for (const type of ["pointerdown", "pointercancel"]) point(one('.cell[data-cell="20"]'), type);
  check("scrolling highlights nothing", yellow() === "7,8");
  for (const cell of [20, 8]) point(one(`.cell[data-cell="${cell}"]`));
  point(one('.halite[data-cell="30"]'));
  check("a click switches a highlight, even above a ship", yellow() === "7,20,30");
  await load(() => page().location.reload());
  check("highlights survive a reload", yellow() === "7,20,30" && step() === 40);
}

function theKeyboard() {
  check("an arrow key steps", takes("body", "ArrowRight") && takes("#play", "ArrowRight") && step() === 42);
  for (const control of ["#slider", "#step", "#speed", "#ships"]) check(`${control} keeps its keys`, !takes(control, "ArrowRight") && !takes(control, " "));
  for (const control of ["#back", "#control", "#list button"]) check(`${control} keeps the space bar`, !takes(control, " "));
  check("nothing has moved", step() === 42 && timers.size === 0);
  takes("body", " ");
  tick(4);
  check("playback runs", step() === 46);
  one("#play").click();
  tick(4);
  check("playback pauses", step() === 46);
  check("every ship can be chosen", all("#ships optgroup option").length === all(".ship").length && one("#summary").tabIndex === 0);
  set("#ships", "0-2");
  check("a chosen ship is described", said("A's ship 0-2 is at 3,3"));
}

function aPlayedGame() {
  check("the table has the rewards", row("Score").join() === expected.rewards.join());
  check("a dot for each ship that never repaid", total("Never repaid") > 0 && all("#repayment .unpaid").length === total("Never repaid"));
  check("every coordinate is a number", !/NaN|undefined/.test(one("#charts").innerHTML));
  set("#step", 61);
  one("#control").click();
  check("control is overlaid", all(".control").length > 20);
  set("#routes", "0");
  check("routes are drawn, and the address remembers", all(".route").length > 3 && page().location.hash === "#step=61&control=1&routes=0");
  set("#routes", "");
  point(one(".ship"));
  check("a ship tells its plan", said("plan: "));

  const homeward = JSON.parse(one("#data").textContent).steps.flatMap(({ step, fleets }) =>
    fleets.flatMap((fleet) => fleet.ships).filter(([, , , plan]) => plan?.[0] === "Return" && plan[2].length > 0).map((ship) => ({ step, ship })),
  );
  check("a route home ends at the shipyard that is named", homeward.every(({ ship: [, , , [, named, route]] }) => named === route.at(-1)));
  set("#step", homeward[0].step);
  set("#ships", homeward[0].ship[0]);
  const end = Number(one(".route").dataset.end);
  check("a ship's text names the end of its drawn route", said(`return, at ${end % 12},${Math.floor(end / 12)}.`));
}

function itFitsAPhone() {
  const { scrollWidth, clientWidth } = page().document.documentElement;
  check("nothing is wider than the screen", scrollWidth <= clientWidth && all("th, td").every((cell) => box(cell).right <= clientWidth));
  for (const svg of all("svg")) {
    check("drawn text is large enough", svg.getScreenCTM().a * parseFloat(page().getComputedStyle(svg).fontSize) >= 9.5);
  }
}

(async () => {
  await openReport("scripted.html", 1200);
  scoresAndCharts();
  everyLossCanBeReached();
  aLossTellsWhatHappened();
  await theBoard();
  theKeyboard();
  // The window is lower than the board, whose last row has the loss.
  await openReport("pooled.html", 1200, 400);
  everyLossCanBeReached();
  await openReport("played.html", 375);
  itFitsAPhone();
  check("a board that scrolls keeps the arrow keys", !takes("#frame", "ArrowRight"));
  aPlayedGame();
  everyLossCanBeReached();
  await openReport("scripted.html", 375);
  itFitsAPhone();
  everyLossCanBeReached();
})().then(
  () => (document.body.dataset.verdict = "passed"),
  (error) => (document.body.dataset.verdict = error.message),
);
