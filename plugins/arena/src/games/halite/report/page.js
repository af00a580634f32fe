
// The controls. The address remembers the view, as in #step=200&control=1&routes=0&ship=12-1&cells=5+110.

const view = { index: 0, control: false, routes: "", ship: null, loss: null, highlights: new Set() };
let timer = null;

const findLoss = (id) => losses.find((loss) => loss.id === id) ?? null;
const chosenCell = () => (view.loss ?? findShip(steps[view.index], view.ship))?.cell;

function describeShip(frame) {
  const ship = findShip(frame, view.ship);
  if (!ship) return view.ship ? `Ship ${view.ship} is not afloat at this step.` : "";
  const { id, owner, cell, cargo, plan } = ship;
  const banked = facts.careers.find((career) => career.id === id)?.banked ?? 0;
  return (
    `${players[owner].letter}'s ship ${id} is at ${place(cell)} with cargo ${number(cargo)}, on ${number(frame.cells[cell])} halite. ` +
    `It banks ${number(banked)} in all.${plan ? ` The bundled bot's plan: ${plan[0].toLowerCase()}, at ${place(plan[1])}.` : ""}`
  );
}

function describeCollision(loss) {
  const arrival = ({ id, owner, from, cargo }) => {
    const whence = from === null ? "was built there" : from === loss.cell ? "stayed there" : `came from ${place(from)}`;
    return `${players[owner].letter}'s ship ${id} ${whence} with cargo ${number(cargo)}`;
  };
  return (
    `From step ${loss.step - 1} to ${loss.step}, ${describeLoss(loss)}. ${loss.ships.map(arrival).join("; ")}. ` +
    `Cost ${number(lossCost(loss))}: ${describeCost(loss)}.`
  );
}

function listShips(frame) {
  $("ships").replaceChildren();
  put($("ships"), "option", { value: "" }, "none");
  const groups = players.map(({ name }) => put($("ships"), "optgroup", { label: name }));
  for (const { id, owner, cell, cargo } of shipsOf(frame)) {
    put(groups[owner], "option", { value: id }, `${players[owner].letter} ${id} at ${place(cell)}, cargo ${number(cargo)}`);
  }
  $("ships").value = findShip(frame, view.ship)?.id ?? "";
}

function show(changes = {}) {
  Object.assign(view, changes);
  view.index = Math.max(0, Math.min(steps.length - 1, Math.round(view.index) || 0));
  const frame = steps[view.index];
  // A loss is shown just before and just after it happens.
  if (view.loss && frame.step !== view.loss.step && frame.step !== view.loss.step - 1) view.loss = null;
  drawBoard(view);
  drawScores(frame);
  listShips(frame);
  markCharts(view.index);
  $("slider").value = $("step").value = frame.step;
  $("mistake").textContent = "";
  $("control").checked = view.control;
  $("routes").value = view.routes;
  $("selection").textContent = view.loss ? describeCollision(view.loss) : describeShip(frame);
  $("leave").hidden = !view.loss;
  if ("index" in changes) follow();
}

/** Scrolls a board that is larger than its frame to the chosen loss or ship. */
function follow() {
  if (chosenCell() !== undefined) scrollBoardTo(chosenCell());
}

/** Pauses, and brings the board and what is chosen on it into sight. */
function goTo(changes) {
  setPlaying(false);
  show(changes);
  $("selection").focus({ preventScroll: true });
  document.querySelector("main").scrollIntoView();
  // The board may be higher than the window.
  $("board").querySelector(`.cell[data-cell="${chosenCell()}"]`)?.scrollIntoView({ block: "nearest" });
}

function showLoss(id) {
  const loss = findLoss(id);
  goTo({ loss, ship: null, index: loss.step - 1 - FIRST });
}

/** Browsers limit how often the address may change, so it follows only the end of a gesture. */
function remember() {
  const fields = { step: steps[view.index].step, control: view.control ? 1 : "", routes: view.routes, ship: view.ship, loss: view.loss?.id };
  const address = new URLSearchParams(Object.entries(fields).filter(([, value]) => (value ?? "") !== ""));
  const cells = [...view.highlights].join(" ");
  if (cells !== [...new Set(about.highlights)].join(" ")) address.set("cells", cells);
  if (location.hash !== `#${address}`) history.replaceState(null, "", `#${address}`);
}

function recall() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const cells = fields.has("cells") ? (fields.get("cells").match(/\d+/g) ?? []).map(Number) : about.highlights;
  show({
    index: Number(fields.get("step") ?? FIRST) - FIRST,
    control: fields.has("control"),
    routes: fields.get("routes") ?? "",
    ship: fields.get("ship"),
    loss: findLoss(fields.get("loss")),
    highlights: new Set(cells.filter((cell) => cell < size * size)),
  });
}

function setPlaying(isPlaying) {
  clearInterval(timer);
  timer = null;
  $("play").textContent = isPlaying ? "Pause" : "Play";
  if (!isPlaying) return remember();
  if (view.index === steps.length - 1) show({ index: 0 });
  timer = setInterval(() => {
    show({ index: view.index + 1 });
    if (view.index === steps.length - 1) setPlaying(false);
  }, 1000 / Number($("speed").value));
}

function typeStep() {
  const { value, validity } = $("step");
  if (validity.valid) return show({ index: Number(value) - FIRST });
  $("mistake").textContent = `The replay has no ${value ? `step ${value}` : "such step"}; expected from ${FIRST} to ${LAST}.`;
}

function clickBoard(event) {
  const cell = cellAt(event);
  if (cell === null) return;
  const ship = shipsOf(steps[view.index]).find((ship) => ship.cell === cell);
  // Above a ship is its cell's halite, where a click means the cell.
  if (ship && pointIn($("board"), event).y > centre(cell)[1] - SHIP_DROP) {
    return show({ ship: view.ship === ship.id ? null : ship.id, loss: null });
  }
  if (!view.highlights.delete(cell)) view.highlights.add(cell);
  show();
}

function clickChart(event) {
  const [svg, { loss, ship, step }] = [event.target.closest("svg"), event.target.dataset];
  if (loss) showLoss(loss);
  else if (ship) goTo({ ship, loss: null, index: Number(step) - FIRST });
  else if (svg) show({ index: ((pointIn(svg, event).x - across(FIRST)) / (across(LAST) - across(FIRST))) * (LAST - FIRST) });
}

/** The page takes a key only if the control that has the focus has no use for it. */
function pressKey(event) {
  const { target, key } = event;
  const has = (selector) => target.matches?.(selector);
  const isScrolling = has("#frame") && (target.scrollWidth > target.clientWidth || target.scrollHeight > target.clientHeight);
  if (event.altKey || event.ctrlKey || event.metaKey || isScrolling || has("select, input:not([type=checkbox])")) return;
  const jump = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (jump) show({ index: view.index + jump * (event.shiftKey ? 10 : 1) });
  else if (key === " " && !has("button, input")) setPlaying(timer === null);
  else return;
  event.preventDefault();
}

function listen() {
  $("play").onclick = () => setPlaying(timer === null);
  $("speed").onchange = () => setPlaying(timer !== null);
  $("back").onclick = () => show({ index: view.index - 1 });
  $("forward").onclick = () => show({ index: view.index + 1 });
  $("slider").oninput = () => show({ index: Number($("slider").value) - FIRST });
  $("step").onchange = typeStep;
  // Playback would overwrite what is being typed or chosen.
  $("step").onfocus = $("ships").onfocus = () => setPlaying(false);
  $("control").onchange = () => show({ control: $("control").checked });
  $("routes").onchange = () => show({ routes: $("routes").value });
  $("ships").onchange = () => {
    show({ ship: $("ships").value || null, loss: null });
    follow();
  };
  $("fit").onchange = () => $("frame").classList.toggle("fit", $("fit").checked);
  $("board").onclick = clickBoard;
  $("charts").onclick = clickChart;
  $("whose").onchange = $("order").onchange = listLosses;
  $("list").onclick = (event) => {
    const id = event.target.closest("tr")?.dataset.loss;
    if (id) showLoss(id);
  };
  $("leave").onclick = () => ([...$("list").rows].find((row) => row.dataset.loss === view.loss.id)?.querySelector("button") ?? $("whose")).focus();
  document.onkeydown = pressKey;
  for (const gesture of ["click", "change", "keyup"]) document.addEventListener(gesture, remember);
  window.onhashchange = recall;
  window.onresize = () => {
    drawCharts();
    markCharts(view.index);
  };
}

document.title = $("title").textContent = `Halite replay${about.title && about.title !== "-" ? `: ${about.title}` : ""}`;
$("warning").hidden = !about.warning;
$("warning").textContent = about.warning ? `This record does not follow the rules. At ${about.warning}.` : "";
for (const input of [$("slider"), $("step")]) Object.assign(input, { min: FIRST, max: LAST });
$("last").textContent = `of ${LAST}`;
$("board").setAttribute("viewBox", `0 0 ${SIDE} ${SIDE}`);
$("board").style.setProperty("--side", `${SIDE}px`);
for (const select of [$("routes"), $("whose")]) players.forEach(({ name }, owner) => put(select, "option", { value: owner }, name));
drawSummary();
listLosses();
drawCharts();
listen();
recall();
