// Appended to a lesson. It uses the page as a reader would, and leaves what it saw in the title.
{
  const text = (id) => document.getElementById(id).textContent;
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  const canvas = document.getElementById("figure");
  const seen = {errors: [], forwards: [], backwards: [], histories: [], overflows: []};
  addEventListener("error", (event) => seen.errors.push(event.message));

  const history = () => ({
    text: text("pixel"),
    rows: [...document.querySelectorAll("#pixel tr")].slice(1)
      .map((line) => [...line.children].map((cell) => cell.textContent)),
  });
  const clickAt = (x, y) => {
    const {left, top} = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new MouseEvent("click", {clientX: left + x, clientY: top + y}));
    return history().text;
  };
  const look = () => {
    const {scrollWidth, scrollHeight} = document.documentElement;
    if (scrollWidth > innerWidth || scrollHeight > innerHeight) seen.overflows.push(text("title"));
    return ["title", "why", "calls", "state"].map(text).join("\n");
  };

  for (let more = true; more; press("ArrowRight")) {
    seen.forwards.push(look());
    more = !document.getElementById("next").disabled;
  }
  for (let more = true; more; document.getElementById("back").click()) {
    seen.backwards.push(look());
    more = !document.getElementById("back").disabled;
  }

  press("End");
  const {x, y, cell} = view.layout.grids.at(-1);
  seen.texelClick = clickAt(x + 2.5 * cell, y + (run.height - 1.5) * cell);
  seen.pointClick = clickAt(...view.layout.spots[0]);
  for (const _ of run.rowNumbers) {
    seen.histories.push(history());
    press("n");
  }

  HTMLAnchorElement.prototype.click = function () { seen.saved = [this.download, this.href]; };
  press("s");
  seen.about = text("about");
  seen.shader = text("shader");
  seen.strayElements = document.querySelectorAll("img, i").length;
  seen.requests = performance.getEntriesByType("resource").length;
  document.title = JSON.stringify(seen);
}
