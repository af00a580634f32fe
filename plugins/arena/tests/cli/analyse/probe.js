// Uses the review as a reader would, in a frame of a phone's width, and tells the outer page its verdict.
(async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const check = (what, holds) => {
    if (!holds) throw new Error(what);
  };
  const press = (key) => {
    for (const type of ["keydown", "keyup"]) document.dispatchEvent(new KeyboardEvent(type, { key }));
    return Number(one("#slider").value);
  };
  const fits = () => document.documentElement.scrollWidth <= innerWidth;

  check("the frame is a phone's", innerWidth === 375 && fits());
  check("a name stays text", one("#summary").textContent.includes(expected.text) && !one("img"));
  check("the board has the width", one("#board svg").getBoundingClientRect().width > 300);
  check("each position has a point", all("#chart .value").length === expected.plies + 1);
  check("every coordinate is a number", !one("#chart").innerHTML.includes("NaN"));
  check("each mistake is marked", all("#chart .mistake").length === expected.mistakes.length);
  check("each move is listed", all("#moves tr").length === expected.plies);

  const start = one("#board").innerHTML;
  check("an arrow key steps", press("ArrowRight") === 1 && one("#board").innerHTML !== start);
  check("a comment stays text", one("#comment").textContent === expected.text && !one("img") && fits());
  check("the address remembers", location.hash === "#ply=1");
  check("End goes to the end, and no further", press("End") === expected.plies && press("ArrowRight") === expected.plies);
  check("P finds the last mistake", press("p") === expected.mistakes.findLast((ply) => ply < expected.plies));
  check("Home goes to the start", press("Home") === 0 && one("#board").innerHTML === start);
  check("N visits the mistakes", expected.mistakes.every((ply) => press("n") === ply));
  check("a mistake says so", one("#verdict").textContent.includes("mistake, proven") && fits());

  all("#moves tr")[2].click();
  check("a row leads to its move", one("#move").textContent.startsWith("3. ") && one("[aria-current]").rowIndex === 3);
  one("#back").click();
  check("a button steps", one("#step").textContent === `Ply 2 of ${expected.plies}`);
  const { x, width } = all("#chart .value")[4].getBoundingClientRect();
  one("#chart").dispatchEvent(new MouseEvent("click", { clientX: x + width / 2 }));
  check("the chart leads to its move", one("#slider").value === "4");
})().then(
  () => parent.postMessage("passed", "*"),
  (error) => parent.postMessage(error.message, "*"),
);
