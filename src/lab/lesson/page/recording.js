// The recording, decoded and laid out as a list of steps. Nothing here computes a buffer's value.
const run = JSON.parse(document.getElementById("recording").textContent);

const bytesOf = (base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
const floatsOf = (base64) => new Float32Array(bytesOf(base64).buffer);
const range = (count) => Array.from({length: count}, (_, i) => i);

const n = run.rowNumbers.length;
const names = run.names.map((name) => (/^\d+$/.test(name) ? `column ${name}` : name));
const d = names.length;
const pixels = run.width * run.height;
const textures = run.textures.map(floatsOf);
const pointAt = (i) => range(d).map((j) => textures[j >> 2][4 * i + (j & 3)]);

function decodeSweep(recorded, index) {
  const flat = floatsOf(recorded.centers);
  const labels = bytesOf(recorded.labels);
  const ruleLabels = bytesOf(recorded.ruleLabels);
  return {
    index, labels, ruleLabels, recorded: recorded.steps,
    centers: range(run.k).map((c) => flat.subarray(c * d, (c + 1) * d)),
    mislabeled: range(n).filter((i) => labels[i] !== ruleLabels[i]),
  };
}
const sweeps = run.sweeps.map(decodeSweep);

// A step that does not write depth and stencil shows them as they were last read.
function decodeStep(recorded, sweep, before) {
  const step = {...recorded, sweep, depth: before.depth, stencil: before.stencil};
  for (const key of ["depth", "fragments", "partial", "uniforms"])
    if (recorded[key]) step[key] = floatsOf(recorded[key]);
  for (const key of ["stencil", "bytes"])
    if (recorded[key]) step[key] = bytesOf(recorded[key]);
  step.clear = step.kind === "clear" ? step : before.clear;
  if (step.kind === "clear") Object.assign(step, {draws: [], again: before.kind === "readback"});
  if (step.kind === "draw") {
    step.depthBefore = before.depth;
    step.clear.draws.push(step);
  }
  return step;
}

function listSteps() {
  const list = [{kind: "upload", sweep: sweeps[0]}];
  for (const sweep of sweeps) {
    for (const recorded of sweep.recorded) list.push(decodeStep(recorded, sweep, list.at(-1)));
    const {depth, stencil, bytes, clear, state} = list.at(-1);
    const next = sweeps[sweep.index + 1];
    list.push({kind: next ? "move" : "end", sweep, next, depth, stencil, bytes, clear, state});
  }
  return list;
}
const steps = listSteps();

// Under GL_LESS, a fragment passed exactly where the depth changed.
const passedAt = (draw, i) => draw.depth[i] !== draw.depthBefore[i];

// The marks of mislabeled points appear once the labels are on the host.
const mislabeledIn = (step) => (step.bytes ? step.sweep.mislabeled : []);
