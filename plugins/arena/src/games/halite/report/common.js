// The data, and what every part of the page uses. Text from the replay enters the page only through `put`, as text.

const { about, facts, steps } = JSON.parse(document.getElementById("data").textContent);
const { size, players, losses } = facts;
const [FIRST, LAST] = [steps[0].step, steps.at(-1).step];

const $ = (id) => document.getElementById(id);
const number = (value) => Math.round(value).toLocaleString("en");
const place = (cell) => `${cell % size},${Math.floor(cell / size)}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const most = (values) => values.reduce((best, value) => Math.max(best, value), 0);
const isOut = (fleet) => fleet.reward === null || fleet.reward < 0;
const isYard = (loss) => loss.fate === "razed";
const lossCost = (loss) => loss.price + loss.cargo + loss.mining;

/** Appends an element: an SVG one within an SVG, and otherwise HTML. */
function put(parent, tag, attributes = {}, text = "") {
  const isDrawn = tag === "svg" || parent instanceof SVGElement;
  const element = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

/** The point of a mouse event in the coordinates of an SVG. */
function pointIn(svg, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
}

function shipsOf(frame) {
  return frame.fleets.flatMap((fleet, owner) => fleet.ships.map(([id, cell, cargo, plan]) => ({ id, owner, cell, cargo, plan })));
}

const findShip = (frame, id) => shipsOf(frame).find((ship) => ship.id === id);

/** A player's place from 1, by Kaggle's reward. An agent that failed has none, and comes last. */
function rank(frame, owner) {
  const reward = (fleet) => fleet.reward ?? -Infinity;
  return 1 + frame.fleets.filter((rival) => reward(rival) > reward(frame.fleets[owner])).length;
}

function describeLoss(loss) {
  const other = players[loss.other]?.letter;
  const how = {
    caught: `was caught by a lighter ship of ${other}`,
    merged: "sank under a ship of its own fleet",
    tied: "sank in a tie for the least cargo",
    rammed: `rammed a shipyard of ${other}`,
    razed: `was rammed by ${other}`,
  };
  return `${players[loss.owner].letter}'s ${isYard(loss) ? "shipyard" : "ship"} ${loss.id} ${how[loss.fate]} at ${place(loss.cell)}`;
}

function describeCost(loss) {
  if (isYard(loss)) return isOut(steps[loss.step - 1 - FIRST].fleets[loss.owner]) ? "its owner was already out" : `price ${number(loss.price)}`;
  return `price ${number(loss.price)} + cargo ${number(loss.cargo)} + mining ${number(loss.mining)}`;
}

const ledgers = players.map((_, owner) => {
  const built = facts.careers.filter((career) => career.owner === owner && career.built > FIRST);
  // A ship that became a shipyard was not bought to repay itself.
  const judged = built.filter((career) => !career.converted);
  const fleets = steps.map((frame) => frame.fleets[owner]);
  const outAt = fleets.findIndex(isOut);
  return {
    built,
    judged,
    fleets,
    outStep: steps[outAt]?.step,
    /** How many steps its lines cover. An agent's failure empties its bank and fleet, which is no part of its play. */
    length: outAt < 0 ? steps.length : outAt + (fleets[outAt].reward === null ? 0 : 1),
    lost: losses.filter((loss) => loss.owner === owner),
    unpaid: judged.filter((career) => career.banked < facts.spawnCost),
  };
});
