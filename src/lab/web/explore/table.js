// Tables: the built-in one, those from files, and changes to them. None is changed in place.
import {MAX_CENTERS, MAX_COLUMNS, MAX_ROWS} from "./scene.js";

/**
 * @typedef {import("./scene.js").Table} Table
 * @typedef {import("../../lesson/page/recording.js").Recording} Recording
 * @typedef {"point" | "center"} Kind
 */

const MAX_FILE_BYTES = 20e6, FILE_CENTERS = 3;

/** The table goes into the address, and Firefox takes none longer than 1 MB. */
const MAX_VALUES = 32768;

/** @param {string} base64 */
const floatsOf = (base64) => new Float32Array(Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)).buffer);

/** @template T @param {T[]} list @param {number} count */
const evenlySpaced = (list, count) => (list.length <= count ? list :
  Array.from({length: count}, (_, i) => list[Math.floor((i + 0.5) * list.length / count)]));

/** The points of a recording of one or two columns, in the engine's units. @param {Recording} run */
function pointsOf(run) {
  const texels = floatsOf(run.textures[0]);
  return run.rowNumbers.map((_, i) => run.names.map((_, j) => texels[4 * i + j]));
}

/** The built-in example, in two decimals to keep its links short. @param {Recording} run */
export function exampleOf(run) {
  const round = (/** @type {number[]} */ row) => row.map((x) => Number(x.toFixed(2)));
  const flat = floatsOf(run.sweeps[0].centers);
  const centers = Array.from({length: run.k}, (_, c) => round([flat[2 * c], flat[2 * c + 1]]));
  return {title: run.title, columns: run.names, rows: pointsOf(run).map(round), centers};
}

/** The reader is the command's, and ends its messages with advice on flags that the page lacks. */
const FLAG_ADVICE = /(?:; |\. If )[^;']*--[a-z].*$/;

/** @param {string} message */
function withoutFlags(message) {
  return message.replace(FLAG_ADVICE, "; correct the file or remove the column, and load it again");
}

/** @param {string} note */
function asSentence(note) {
  return `${note.replace(FLAG_ADVICE, "").replace(/ \(--[a-z].*\)$/, "")}.`;
}

/**
 * @param {import("../engine/engine.js").Engine} engine
 * @param {File} file
 * @returns {Promise<{table: Table, notes: string[]}>}
 */
export async function readFile(engine, file) {
  if (file.size > MAX_FILE_BYTES)
    throw new Error(`${file.name} is larger than ${MAX_FILE_BYTES / 1e6} MB. Save a part of its rows.`);
  const {columns, rows: all, notes} =
    await engine.readTable(new Uint8Array(await file.arrayBuffer()), file.name).catch((error) => {
      throw new Error(withoutFlags(error.message), {cause: error});
    });
  if (all.length === 0) throw new Error(`${file.name} has no rows.`);
  if (columns.length > MAX_COLUMNS)
    throw new Error(`${file.name} has ${columns.length} columns; the lab takes ${MAX_COLUMNS}.`);
  const rows = evenlySpaced(all, Math.min(MAX_ROWS, Math.floor(MAX_VALUES / columns.length)));
  const sampled = rows.length < all.length;
  const title = sampled ? `${rows.length} evenly spaced rows of the ${all.length} in ${file.name}` : file.name;
  const table = {title, columns, rows, centers: evenlySpaced(rows, FILE_CENTERS)};
  return {table, notes: [`Loaded ${title}.`, ...notes.map(asSentence)]};
}

/**
 * A place on the plot in the table's own units, to about a thousandth of each column's range. The
 * plot is of the textures, from which the engine may have taken an offset and a unit.
 * @param {Table} table
 * @param {Recording} run of that table
 * @param {number[]} position
 */
export function rowAt(table, run, position) {
  const points = pointsOf(run);
  return table.columns.map((_, j) => {
    const plotted = points.map((point) => point[j]);
    const [low, high] = [Math.min(...plotted), Math.max(...plotted)];
    const [from, to] = [low, high].map((x) => table.rows[run.rowNumbers[plotted.indexOf(x)] - 1][j]);
    const value = from + (position[j] - low) * (high > low ? (to - from) / (high - low) : 1);
    const decimals = 3 - Math.floor(Math.log10(to - from || 1));
    return decimals > 100 ? value : Number(value.toFixed(Math.max(decimals, 0)));
  });
}

/** @param {Table} table @param {Kind} kind */
export const listOf = (table, kind) => (kind === "point" ? table.rows : table.centers);

/** @param {Table} table @param {Kind} kind @param {number[][]} list */
export function withList(table, kind, list) {
  const changed = {...table, [kind === "point" ? "rows" : "centers"]: list};
  const most = kind === "point" ? MAX_ROWS : MAX_CENTERS;
  if (list.length < 1 || list.length > most) throw new Error(`The lab takes 1 to ${most} ${kind}s.`);
  if (changed.centers.length > changed.rows.length)
    throw new Error("There cannot be more centers than points.");
  return changed;
}
