// A step as a picture: the scatter plot and four buffers, each with its bottom line first, as in GL.
const BLANK = "#f5f5f5";
const gray = (share) => `hsl(0 0% ${8 + 87 * Math.max(0, Math.min(1, share))}%)`;

// The shades of depth stay the same throughout, so that steps can be compared.
const typicalTop = (values) => extentOf(values)[1] || 1;
const firstDraw = steps.find((step) => step.kind === "draw");
const farDistance = (() => {
  const winners = firstDraw.clear.draws.at(-1).depth.subarray(0, n);
  return 2 * typicalTop(winners) / firstDraw.clear.scale;
})();
const depthShade = (depth, scale) => (depth >= 1 ? "#fff" : gray(Math.sqrt(depth / scale / farDistance)));
// GLSL keeps four lanes of the sum; the ARB program writes its one sum to all four.
const partialAt = ({partial}, i) =>
  (run.legacy ? partial[4 * i] : partial.subarray(4 * i, 4 * i + 4).reduce((a, b) => a + b));

// `cellAt(i)` gives a pixel's color, and perhaps a text and its color.
function drawGrid(g, x, y, side, cellAt, view) {
  const cell = side / run.width;
  const edge = (origin, index) => Math.round(origin + index * cell);
  const corner = (i) => [i % run.width, run.height - 1 - Math.floor(i / run.width)];
  const gap = cell >= 9 ? 1 : 0;
  g.fillStyle = "#bbb";
  g.fillRect(edge(x, 0) - 1, edge(y, 0) - 1, edge(x, run.width) - edge(x, 0) + 2 - gap,
             edge(y, run.height) - edge(y, 0) + 2 - gap);
  for (const i of range(pixels)) {
    const [column, line] = corner(i);
    const [color, text, ink] = cellAt(i);
    const [left, top] = [edge(x, column), edge(y, line)];
    g.fillStyle = color;
    g.fillRect(left, top, edge(x, column + 1) - left - gap, edge(y, line + 1) - top - gap);
    if (text !== undefined && cell >= 10)
      write(g, String(text), left + cell / 2 - 0.5, top + cell / 2,
            {size: (text > 9 ? 0.62 : 0.78) * cell, align: "center", color: ink});
  }
  const origin = (i) => [x + corner(i)[0] * cell, y + corner(i)[1] * cell];
  for (const i of view.ringed ?? []) {
    circle(g, origin(i).map((value) => value + cell / 2), 0.7 * cell);
    outline(g, INK, 2);
  }
  if (view.chosen !== null) drawChoice(g, ...origin(view.chosen), cell);
  view.grids.push({x, y, cell});
}

function drawTexture(g, x, y, side, view, em) {
  const texels = textures[view.texture];
  const small = side / 2 - 1.1 * em;
  for (const channel of range(4)) {
    const [left, top] = [x + (channel & 1) * side / 2, y + (channel >> 1) * (side / 2 + 0.15 * em)];
    const [low, high] = extentOf(range(n).map((i) => texels[4 * i + channel]));
    const name = names[4 * view.texture + channel] ?? "unused";
    write(g, `${"RGBA"[channel]}: ${name}`, left, top + 0.35 * em, {size: 0.8 * em, room: side / 2 - 3});
    drawGrid(g, left + 1, top + 0.9 * em, small,
             (i) => [gray((texels[4 * i + channel] - low) / (high - low || 1))], view);
  }
}

const labelCell = (labels) => (i) =>
  (i < n ? [colorOf(labels[i]), labels[i], inkOn(labels[i])] : [BLANK, labels[i], "#767676"]);

function outputPanel(step) {
  if (step.bytes)
    return {title: "Bytes read back", note: `${counted(pixels, "byte")}, on the CPU`,
            cellAt: (i) => [i < n ? "#fff" : BLANK, step.bytes[i], INK], ringed: mislabeledIn(step),
            small: labelCell(step.bytes)};
  if (step.partial) {
    const top = Math.max(farDistance, typicalTop(range(n).map((i) => partialAt(step, i))));
    return {title: "Partial sums", note: `black 0, white ${rounded(top, 2)}`,
            cellAt: (i) => [gray(Math.sqrt(partialAt(step, i) / top))]};
  }
  if (step.kind !== "draw") return {title: "Fragments that passed", note: "nothing drawn yet"};
  const {center} = step;
  return {title: "Fragments that passed", note: `${step.passed} of ${pixels}`,
          cellAt: (i) => (passedAt(step, i) ? [colorOf(center), "✓", inkOn(center)] : ["#fff"])};
}

function panelsOf(step, view) {
  const {depth, stencil, clear} = step;
  const which = textures.length > 1 ? ` ${view.texture + 1} of ${textures.length}` : "";
  const top = clear ? Math.min(1, farDistance * clear.scale) : 1;
  const white = top < 0.01 ? top.toExponential(0) : rounded(top, 2);
  return [
    {title: `RGBA texture${which}`, note: "black low, white high", isTexture: true},
    outputPanel(step),
    {title: "Depth buffer", note: depth ? `black 0, white ≥ ${white}` : "not cleared yet",
     cellAt: depth && ((i) => [depthShade(depth[i], clear.scale)])},
    {title: "Stencil buffer", note: stencil ? "nearest center so far" : "not cleared yet",
     cellAt: stencil && ((i) => (depth[i] < 1 ? labelCell(stencil)(i) : ["#fff", stencil[i], INK])),
     ringed: mislabeledIn(step)},
  ];
}

function drawPanel(g, x, y, side, panel, view, em) {
  write(g, panel.title, x, y + 0.7 * em, {size: Math.min(em, side / 12.5), bold: true});
  write(g, panel.note, x, y + side + 2.25 * em, {size: 0.85 * em, color: "#444", room: side + em});
  const digitsFit = side / run.width >= 10;
  const cellAt = (!digitsFit && panel.small) || panel.cellAt || (() => [BLANK]);
  if (panel.isTexture) drawTexture(g, x, y + 1.5 * em, side, view, em);
  else drawGrid(g, x + 1, y + 1.5 * em, side, cellAt, {...view, ringed: panel.ringed});
}

// The buffers stand in a square beside the plot or, in a tall area, in a row below it. Returns
// where the points and the grids are, for clicks.
function drawFigure(g, area, step, {chosen, texture}, em) {
  const columns = area.w > 1.15 * area.h ? 2 : 4;
  const side = Math.max(em, columns === 2 ? Math.min(area.h / 2 - 3.2 * em, area.w * 0.27 - em)
    : area.w / 4 - em);
  const [width, height] = [columns * (side + em), (4 / columns) * (side + 3.2 * em)];
  const plot = columns === 2 ? {...area, w: area.w - width} : {...area, h: area.h - height};
  const [left, top] = columns === 2 ? [area.x + plot.w + em - 3, area.y] : [area.x, area.y + plot.h];
  const view = {chosen, texture, grids: []};
  for (const [i, panel] of panelsOf(step, view).entries())
    drawPanel(g, left + (i % columns) * (side + em), top + Math.floor(i / columns) * (side + 3.2 * em),
              side, panel, view, em);
  return {spots: drawScatter(g, plot, step, chosen, em), grids: view.grids};
}

function writeParagraph(g, text, x, y, width, style) {
  const lines = [""];
  write(g, "", x, y, style); // sets the font
  for (const word of text.split(" ")) {
    if (g.measureText(lines.at(-1) + word).width > width) lines.push("");
    lines[lines.length - 1] += word + " ";
  }
  for (const [i, line] of lines.entries()) write(g, line, x, y + i * 1.3 * style.size, style);
}

function drawSlide(step, view) {
  const canvas = Object.assign(document.createElement("canvas"), {width: 1920, height: 1080});
  const g = canvas.getContext("2d");
  g.fillStyle = "#fff";
  g.fillRect(0, 0, canvas.width, canvas.height);
  write(g, titleOf(step), 50, 60, {size: 48, bold: true});
  drawFigure(g, {x: 40, y: 110, w: 1440, h: 900}, step, view, 25);
  const withoutKeys = whyOf(step).replace(/ Press [^.]*\./, "");
  writeParagraph(g, withoutKeys, 1520, 165, 360, {size: 28});
  writeParagraph(g, aboutRun(), 50, 1030, 1820, {size: 19, color: "#444"});
  return canvas;
}
