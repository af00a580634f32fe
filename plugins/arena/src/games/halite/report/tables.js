
// The scores, the table of players and the list of losses.

const ordinal = (place) => ["1st", "2nd", "3rd", "4th"][place - 1];
const score = (fleet) => (fleet.reward === null ? "none" : number(fleet.reward));

/** A card for each player, the leader first. */
function drawScores(frame) {
  $("scores").replaceChildren();
  for (const owner of [...players.keys()].sort((one, other) => rank(frame, one) - rank(frame, other))) {
    const [{ name, colour }, fleet] = [players[owner], frame.fleets[owner]];
    const card = put($("scores"), "div", { class: "score", style: `border-color:${colour}` });
    const header = put(card, "header");
    put(header, "span", { class: "name", title: name }, name);
    put(put(header, "span", { class: "hint" }, `${ordinal(rank(frame, owner))}, score `), "b", { class: "reward" }, score(fleet));
    if (isOut(fleet)) {
      const step = ledgers[owner].outStep;
      put(card, "div", {}, fleet.reward === null ? `out at step ${step}: ${fleet.status}` : `eliminated at step ${step}`);
      continue;
    }
    const cargo = number(sum(fleet.ships.map((ship) => ship[2])));
    put(card, "div", {}, `bank ${number(fleet.bank)}, cargo ${cargo}, ships ${fleet.ships.length}, shipyards ${fleet.yards.length}`);
    put(card, "div", {}, `controls ${fleet.area} cells with ${number(fleet.held)} halite`);
  }
}

/** A column for each player, since four columns fit a phone. */
function drawSummary() {
  const rows = [
    ["Place", (_, owner) => ordinal(rank(steps.at(-1), owner))],
    ["Score", ({ fleets }) => (fleets.at(-1).reward === null ? fleets.at(-1).status.toLowerCase() : score(fleets.at(-1)))],
    ["Halite per ship per turn", (_, owner) => players[owner].rate.toFixed(1)],
    ["Ships built", ({ built }) => built.length],
    ["Last built in step", ({ built }) => built.at(-1)?.built ?? "never"],
    ["Never repaid", ({ unpaid }) => unpaid.length],
    ["Ships lost", ({ lost }) => lost.filter((loss) => !isYard(loss)).length],
    ["Shipyards lost", ({ lost }) => lost.filter(isYard).length],
    ["Prices lost", ({ lost }) => number(sum(lost.map((loss) => loss.price)))],
    ["Cargo lost", ({ lost }) => number(sum(lost.map((loss) => loss.cargo)))],
    ["Mining lost", ({ lost }) => number(sum(lost.map((loss) => loss.mining)))],
    ["Cost of losses", ({ lost }) => number(sum(lost.map(lossCost)))],
  ];
  const head = put($("summary"), "tr");
  put(head, "th", { scope: "col" }, "Player");
  for (const { name, colour } of players) put(put(head, "th", { scope: "col", title: name, style: `color:${colour}` }), "div", {}, name);
  for (const [title, valueOf] of rows) {
    const row = put($("summary"), "tr");
    put(row, "th", { scope: "row" }, title);
    ledgers.forEach((ledger, owner) => put(row, "td", {}, valueOf(ledger, owner)));
  }
}

/** Lists the losses of the player, and in the order, that the list's controls choose. */
function listLosses() {
  const listed = [...(ledgers[$("whose").value]?.lost ?? losses)];
  if ($("order").value === "cost") listed.sort((one, other) => lossCost(other) - lossCost(one));
  $("list").replaceChildren();
  if (listed.length === 0) put(put($("list"), "tr"), "td", { colspan: 3 }, "Nothing was lost.");
  for (const loss of listed) {
    const row = put($("list"), "tr", { "data-loss": loss.id, style: `--colour:${players[loss.owner].colour}` });
    put(put(row, "td"), "button", { "aria-label": `Step ${loss.step}: ${describeLoss(loss)}` }, loss.step);
    put(put(row, "td", {}, describeLoss(loss)), "div", { class: "hint" }, describeCost(loss));
    put(row, "td", {}, number(lossCost(loss)));
  }
}
