// The scatter plot. A cluster has a color of Okabe and Ito's palette, and a shape as well.
const COLORS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"];
const INK = "#1a1a1a";
const colorOf = (label) => COLORS[label % COLORS.length];
const inkOn = (label) => (["#0072b2", "#d55e00"].includes(colorOf(label)) ? "#fff" : INK);

const loadings = run.loadings && new Float64Array(bytesOf(run.loadings).buffer);
const axisNames = loadings ? ["principal component 1", "principal component 2"] : names;
const project = (x) => (loadings
  ? [0, 1].map((axis) => x.reduce((sum, value, j) => sum + value * loadings[2 * j + axis], 0))
  : [x[0], x[1] ?? 0]);
const projected = range(n).map((i) => project(pointAt(i)));

// The least and greatest of some values, without those so far out that they would hide the rest.
function extentOf(values) {
  const sorted = Float64Array.from(values).sort();
  const tail = sorted.length < 10 ? 0 : Math.ceil(sorted.length / 50);
  const [low, high] = [sorted[tail], sorted.at(-1 - tail)];
  const margin = high > low ? 10 * (high - low) : Infinity;
  const near = sorted.filter((value) => value >= low - margin && value <= high + margin);
  return [near[0], near.at(-1)];
}
const extents = [0, 1].map((axis) => extentOf(projected.map((p) => p[axis])));
const farCount = projected.filter((p) =>
  extents.some(([low, high], axis) => p[axis] < low || p[axis] > high)).length;

function write(g, text, x, y, {size, align = "left", bold = false, color = INK, room = Infinity}) {
  g.font = `${bold ? 600 : 400} ${size}px system-ui, sans-serif`;
  Object.assign(g, {textAlign: align, textBaseline: "middle", fillStyle: color});
  while (text.length > 2 && g.measureText(text).width > room) text = text.slice(0, -2) + "…";
  g.fillText(text, x, y);
}

function outline(g, color, width) {
  Object.assign(g, {strokeStyle: color, lineWidth: width});
  g.stroke();
}

function circle(g, [x, y], radius) {
  g.beginPath();
  g.arc(x, y, radius, 0, 2 * Math.PI);
}

// Five shapes and seven colors repeat together only after 35 clusters.
function drawMark(g, [x, y], radius, label) {
  const [corners, turn, grow] =
    [[20, 0, 1], [4, 0.5, 1.25], [3, 0, 1.45], [4, 0, 1.3], [3, 0.5, 1.45]][(label ?? 0) % 5];
  g.beginPath();
  for (const i of range(corners)) {
    const angle = 2 * Math.PI * (i + turn) / corners;
    g.lineTo(x + grow * radius * Math.sin(angle), y - grow * radius * Math.cos(angle));
  }
  g.closePath();
  g.fillStyle = label === null ? "#aaa" : colorOf(label);
  g.fill();
  outline(g, "#0007", 0.7);
}

// Both axes have one scale, so that what looks nearer is nearer.
function placer(box, margin) {
  const [[left, right], [bottom, top]] = extents;
  const fit = Math.min((box.w - 4 * margin) / (right - left), (box.h - 4 * margin) / (top - bottom));
  const scale = Number.isFinite(fit) ? fit : 1;
  const within = (offset, size) => Math.max(margin, Math.min(size - margin, size / 2 + offset));
  const place = ([x, y]) => [box.x + within((x - (left + right) / 2) * scale, box.w),
                             box.y + within(((bottom + top) / 2 - y) * scale, box.h)];
  return {place, scale};
}

function drawAxes(g, box, {place, scale}, em) {
  const style = {size: 0.8 * em, color: "#444", align: "center"};
  const rough = 5 * em / scale;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const gap = decade * [1, 2, 5, 10].find((m) => m * decade >= 0.8 * rough);
  for (const [axis, name] of axisNames.entries()) {
    const length = axis ? box.h : box.w;
    const middle = (extents[axis][0] + extents[axis][1]) / 2;
    const half = (length / 2 - 1.5 * em) / scale;
    const first = Math.ceil((middle - half) / gap);
    g.save();
    g.translate(axis ? box.x : 0, axis ? 0 : box.y + box.h);
    if (axis) g.rotate(-Math.PI / 2);
    const side = axis ? -1 : 1;
    for (const tick of range(Math.max(0, Math.floor((middle + half) / gap) - first + 1))) {
      const value = (first + tick) * gap;
      const at = side * place([value, value])[axis];
      g.fillStyle = "#e8e8e8";
      g.fillRect(at, 0, 1, axis ? box.w : -box.h);
      write(g, Math.abs(value) >= 1e8 && gap >= Math.abs(value) / 100 ? value.toExponential(2) : rounded(value, 8), at, side * 0.7 * em, style);
    }
    write(g, name, axis ? -box.y - length / 2 : box.x + length / 2, side * 1.7 * em,
          {...style, size: 0.9 * em, room: length});
    g.restore();
  }
  g.beginPath();
  g.rect(box.x, box.y, box.w, box.h);
  outline(g, "#888", 1);
}

function drawCenters(g, step, place, em) {
  const radius = (run.k > 12 ? 0.6 : 0.75) * em;
  for (const [c, center] of step.sweep.centers.entries()) {
    const from = place(project(center));
    const at = step.next ? place(project(step.next.centers[c])) : from;
    if (step.next) {
      circle(g, from, radius / 3);
      g.fillStyle = INK;
      g.fill();
      g.beginPath();
      g.moveTo(...from);
      g.lineTo(...at);
      outline(g, INK, 0.15 * em);
    }
    const drawn = c === step.center;
    circle(g, at, drawn ? 1.35 * radius : radius);
    g.fillStyle = colorOf(c);
    g.fill();
    outline(g, INK, (drawn ? 0.25 : 0.1) * em);
    write(g, String(c), at[0], at[1] + 1,
          {size: 1.3 * radius, align: "center", bold: true, color: inkOn(c)});
  }
}

function labelShown(step, i) {
  if (step.kind === "move" || step.kind === "end") return step.sweep.labels[i];
  return step.depth && step.depth[i] < 1 ? step.stencil[i] : null;
}

function scatterCaption(step) {
  const marks = {
    draw: `Larger points passed for center ${step.center}.`,
    move: "Lines show how the centers moved.",
  }[step.kind] ?? "Numbered discs are the centers.";
  return mislabeledIn(step).length && !step.next ? "Ringed points are mislabeled." : marks;
}

// Returns where each point was drawn.
function drawScatter(g, area, step, chosen, em) {
  const box = {x: area.x + 2.4 * em, y: area.y + 1.5 * em, w: area.w - 2.6 * em, h: area.h - 5.2 * em};
  const axes = placer(box, 1.1 * em);
  const spots = projected.map(axes.place);
  const radius = Math.min(0.27 * em, Math.sqrt(box.w * box.h / n) / 5);
  write(g, "Points, colored by the stencil", box.x, area.y + 0.7 * em, {size: em, bold: true});
  drawAxes(g, box, axes, em);
  for (const i of range(n)) {
    const emphasis = step.kind !== "draw" ? 1 : passedAt(step, i) ? 1.2 : 0.7;
    drawMark(g, spots[i], emphasis * radius, labelShown(step, i));
  }
  for (const i of mislabeledIn(step)) {
    circle(g, spots[i], 0.55 * em);
    outline(g, INK, 0.13 * em);
  }
  drawCenters(g, step, axes.place, em);
  if (chosen !== null) drawChoice(g, spots[chosen][0] - 0.75 * em, spots[chosen][1] - 0.75 * em, 1.5 * em);
  const far = farCount ? `${counted(farCount, "far point")} at the edge. ` : "";
  write(g, far + scatterCaption(step), box.x, area.y + area.h - 0.7 * em,
        {size: 0.85 * em, color: "#444", room: box.w});
  return spots;
}

function drawChoice(g, x, y, side) {
  g.beginPath();
  g.rect(x, y, side, side);
  outline(g, "#fff", 5);
  outline(g, INK, 2.5);
}
