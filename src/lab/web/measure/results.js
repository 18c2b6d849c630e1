// A result file as the tab shows it. docs/reference/verify-and-bench.md lists the file's keys.
import {h} from "../shell/dom.js";

/**
 * @typedef {{name: string, status: "passed" | "failed" | "skipped", reason: string,
 *   wall: {median: number, min: number, max: number}}} Test
 * @typedef {Test & {unit: string, amount: number}} Rate
 * @typedef {Test & {engine: string, n: number, d: number, k: number, hash: string | null}} Fit
 * @typedef {{stage: string, property: string, passed: boolean, compared: number, wrong: number,
 *   meaning: string | null, example: string}} Check
 * @typedef {{engine: string, checks: Check[]}} Checked
 * @typedef {{device: {renderer: string, version: string, software: boolean} | null, quick: boolean,
 *   rates: Rate[], fits: Fit[], designs: Fit[], verify: {engines: Checked[]}}} Results
 * @typedef {Node | string} Content
 */

const rounded = new Intl.NumberFormat("en", {maximumSignificantDigits: 3}).format;
/** @param {number} value */
function prefixed(value) {
  const power = Math.min(3, Math.max(1, Math.floor(Math.log10(value) / 3)));
  return `${rounded(value / 1000 ** power)} ${"kMG"[power - 1]}`;
}
const grouped = new Intl.NumberFormat("en").format;

/** WebGL has no compute shaders, so the file's tests of them are always skipped. */
const ENGINES = ["raster", "cpu"];
/** @type {Record<string, string>} */
const RATES = {upload: "Upload to a texture", fill: "Fill depth and stencil", readback: "Read a texture back",
  stencil: "Read stencil back", depth: "Read depth back", draw: "Draw one pixel", fetch: "Fetch texels",
  blend: "Blend floats", reduce: "Sum in passes"};

/** @param {string} text */
const note = (text) => h("small", {}, text);

/** @param {string[]} headings @param {Content[][][]} rows each cell's content; a row's first heads it */
const table = (headings, rows) => h("table", {},
  h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", {scope: "col"}, text)))),
  h("tbody", {}, ...rows.map(([first, ...cells]) => h("tr", {},
    h("th", {scope: "row"}, ...first), ...cells.map((cell) => h("td", {}, ...cell))))));

/** @param {string} title @param {string} value @param {string} remark @param {string} className */
const card = (title, value, remark, className = "") =>
  h("div", {className}, note(title), h("strong", {}, value), note(remark));

/** @param {Results} results */
function summary({device, verify, fits, rates, designs}) {
  const checks = verify.engines.flatMap((engine) => engine.checks);
  const failed = checks.filter((check) => !check.passed).length;
  const ran = [...rates, ...fits, ...designs].filter((test) => test.status !== "skipped");
  const wrong = ran.filter((test) => test.status === "failed").length;
  return h("div", {className: "measure-cards"},
    card("The GPU, as the browser names it", device?.renderer ?? "None", device?.software
      ? "This is a software renderer, so the times are the processor's." : device?.version ?? ""),
    failed
      ? card("Checks", `✗ ${failed} of ${checks.length} failed`, "Labels here may differ from other devices'.", "bad")
      : card("Checks", `✓ All ${checks.length} passed`, "It gives the same bits as anywhere else.", "good"),
    wrong
      ? card("Timed results", `✗ ${wrong} of ${ran.length} failed`, "A wrong result shows no time.", "bad")
      : card("Timed results", `✓ All ${ran.length} right`, "Every run's result was checked.", "good"));
}

/** @param {Test} test @param {(seconds: number) => string} say @returns {Content[]} */
function outcome({status, reason, wall}, say) {
  if (status === "skipped") return [note(`Skipped: ${reason}`)];
  if (status === "failed") return [h("b", {className: "bad"}, "✗ Failed"), note(reason)];
  return [h("b", {}, say(wall.median)),
    note(`spread ${Math.round(100 * (wall.max - wall.min) / wall.median)}%`)];
}

/** @param {Results} results */
function times({fits}) {
  const rows = [...new Set(fits.map((fit) => fit.name))]
    .map((name) => ENGINES.flatMap((engine) => fits.filter((fit) => fit.name === name && fit.engine === engine)))
    .filter((row) => row.some((fit) => fit.status !== "skipped"))
    .map((row) => [
      [row[0].name, note([row[0].n, row[0].d, row[0].k].map(grouped).join(" × "))],
      ...row.map((fit) => outcome(fit, (seconds) => `${rounded(1e3 * seconds)} ms`)),
    ]);
  return h("section", {id: "measure-times"}, h("h2", {}, "Five iterations of k-means"),
    table(["Rows × columns × k", "GPU (raster)", "Processor (cpu)"], rows),
    note("Times are medians, and spread is the slowest run less the fastest, over the median. The " +
      "processor runs WebAssembly on one thread, which is far slower than the native cpu engine."));
}

/** @param {Results} results */
function speeds({rates}) {
  const rows = rates.filter((rate) => rate.name in RATES).map((rate) => [[RATES[rate.name]],
    outcome(rate, (seconds) => `${prefixed(rate.amount / seconds)}${rate.unit}/s`)]);
  return h("section", {}, h("h2", {}, "The GPU's rates"), table(["Work", "Rate"], rows));
}

/** @param {Results} results */
function history({designs}) {
  const rows = designs.map((fit) => [[fit.engine, note(fit.name)],
    outcome(fit, (seconds) => `${rounded(1e3 * seconds)} ms`)]);
  return h("section", {}, h("h2", {}, "Historical designs"), table(["Design and workload", "Time"], rows));
}

/** @param {Check | undefined} check @returns {Content[]} */
function verdict(check) {
  if (!check) return [note("Not run")];
  if (check.passed) return [h("span", {className: "good"}, "✓ Passed")];
  const count = check.wrong ? `${grouped(check.wrong)} of ${grouped(check.compared)} wrong` : "Failed";
  return [h("b", {className: "bad"}, `✗ ${count}`), note(check.meaning ?? ""), note(check.example)];
}

/** @param {Results} results */
function checks({verify: {engines}}) {
  const all = engines.map((engine) => engine.checks).reduce((a, b) => (a.length < b.length ? b : a));
  const rows = all.map((check, i) =>
    [[`${check.stage}: ${check.property}`], ...engines.map((engine) => verdict(engine.checks[i]))]);
  const open = engines.some((engine) => engine.checks.some((check) => !check.passed));
  return h("details", {id: "measure-checks", open}, h("summary", {}, "Each check"),
    table(["Check", "GPU (raster)", "Processor (cpu)"], rows));
}

/** The summary comes first. @param {Results} results */
export const describe = (results) => [summary(results),
  h("div", {className: "measure-tables"}, times(results), speeds(results), history(results)), checks(results)];
