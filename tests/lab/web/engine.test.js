// The engine that the built page holds, driven through engine.js, against the native command.
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {join} from "node:path";
import {test} from "node:test";
import {gzipSync} from "node:zlib";
import {glcluster, openLab, require, root} from "./harness.js";

const read = (path) => readFileSync(join(root, path), "utf8");
const shader = read("shaders/raster/assign.frag");
const MAIN = "void main() {";
const edited = (code) => ({shaders: {"raster/assign.frag": shader.replace(MAIN, MAIN + code)}});

/** Runs first in the Worker. A request's title then stands for a fault of the browser or the GPU. */
function injectFaults() {
  const {getContext} = OffscreenCanvas.prototype;
  let gl;
  OffscreenCanvas.prototype.getContext = function (...args) {
    return (gl = getContext.apply(this, args));
  };
  addEventListener("message", ({data: {request}}) => {
    if (request.title === "lose") gl.getExtension("WEBGL_lose_context").loseContext();
    while (request.title === "hang");
  });
}

function keepWorkerSource() {
  const create = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    blob.text().then((text) => text.includes("lab_request") && (globalThis.workerSource = text));
    return create(blob);
  };
}

/** Returns a function that calls a method of a new engine, and gives its result or its failure. */
async function connect(page) {
  const held = await page.waitForFunction(() => globalThis.workerSource);
  const source = `(${injectFaults})();${await held.jsonValue()}`;
  const {outputFiles: [client]} = await require("esbuild").build({
    entryPoints: [join(root, "src/lab/web/engine/engine.js")],
    bundle: true, write: false, globalName: "client",
    plugins: [{name: "worker", setup(build) {
      build.onResolve({filter: /^lab:worker$/}, ({path}) => ({path, namespace: "lab"}));
      build.onLoad({filter: /./, namespace: "lab"}, () => ({contents: source, loader: "text"}));
    }}],
  });
  await page.evaluate(`{${client.text}
    globalThis.engine = client.createEngine({timeout: 60000});
    globalThis.impatient = client.createEngine({timeout: 300});}`);
  return (method, argument, name = "engine") => page.evaluate((name, method, argument) =>
    globalThis[name][method](Array.isArray(argument) ? Uint8Array.from(argument) : argument)
      .catch(({kind, message, diagnostics}) => ({kind, message, diagnostics})),
  name, method, argument);
}

test("the engine", async (t) => {
  const call = await connect(await openLab(t, "", {prepare: keepWorkerSource}));

  for (const [file, k] of [["datasets/iris.csv", 3], ["datasets/wine.csv", 5]])
    await t.test(`gives the native hash of ${file}`, async () => {
      const {hash} = JSON.parse(
        glcluster("kmeans", join(root, file), "-k", String(k), "--engine", "cpu", "--json", "--quiet"));
      const table = await call("readTable", read(file));
      for (const engine of ["raster", "cpu"]) {
        const fit = await call("fit", {...table, k, engine});
        assert.deepEqual([fit.engine, fit.hash], [engine, hash], fit.message);
      }
    });

  await t.test("reads a gzipped table with decimal commas and a gap", async () => {
    const {columns, rows, notes} = await call("readTable", [...gzipSync("a;b\n1,5;2\n3;\n4;5,5\n")]);
    assert.deepEqual({columns, rows}, {columns: ["a", "b"], rows: [[1.5, 2], [4, 5.5]]});
    assert.match(notes.join(), /left out 1 row with missing values/);
  });

  await t.test("refuses a picture by name", async () => {
    const {message} = await call("readTable", [...readFileSync(join(root, "docs/images/wine.png"))]);
    assert.match(message, /this is a PNG picture/);
  });

  await t.test("takes a request that is larger than its stack", async () => {
    const {iterations} = await call("fit", {rows: [[0], [1]], k: 2, title: "x".repeat(3e6)});
    assert.ok(iterations >= 1);
  });

  await t.test("gives a compile error its line", async () => {
    const {kind, diagnostics} = await call("record", edited("\noops;"));
    const line = shader.split("\n").indexOf(MAIN) + 2;
    assert.equal(kind, "compile");
    assert.deepEqual([diagnostics[0].file, diagnostics[0].line], ["raster/assign.frag", line]);
  });

  const problem = {rows: [[0, 0], [1, 1], [8, 9], [9, 8]], centers: [[0, 1], [9, 9]]};
  const labels = async (more) => {
    const {sweeps, message} = await call("record", {...problem, ...more});
    return message ?? [...Buffer.from(sweeps.at(-1).labels, "base64")];
  };

  await t.test("stops an endless loop, and no other", async () => {
    assert.equal((await call("record", {...problem, ...edited("for (;;) {}")})).kind, "loop");
    assert.deepEqual(await labels(edited("for (int i = 0; i < 9; i++) {}")), [0, 0, 1, 1]);
  });

  await t.test("starts afresh after a lost context", async () => {
    assert.deepEqual(await labels(), [0, 0, 1, 1]);
    assert.equal((await call("record", {...problem, title: "lose"})).kind, "lost");
    assert.deepEqual(await labels(), [0, 0, 1, 1]);
  });

  await t.test("starts afresh after a hang", async () => {
    assert.equal((await call("record", {title: "hang"}, "impatient")).kind, "timeout");
    assert.equal((await call("fit", {engine: "cpu"}, "impatient")).engine, "cpu");
  });
});
