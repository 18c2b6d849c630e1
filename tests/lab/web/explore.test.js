import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {join} from "node:path";
import {test} from "node:test";
import {glcluster, isFirefox, openLab, require, root, setEditorText, textOf} from "./harness.js";

const LZString = require("lz-string");
const original = readFileSync(join(root, "shaders/raster/assign.frag"), "utf8");
const DEPTH = "gl_FragDepth = rule_total(sum) * u_scale;";
const halved = original.replace(DEPTH, "gl_FragDepth = 0.5 * rule_total(sum) * u_scale;");
const endless = original.replace(DEPTH, `while (sum.x >= 0.0) sum.y += 1.0; ${DEPTH}`);

const part = (name) => `#explore [data-part=${name}]`;
const linkTo = (scene, step = 1) => `#explore?${new URLSearchParams(
  {step, edits: LZString.compressToEncodedURIComponent(JSON.stringify(scene))})}`;
const settled = (page) => page.waitForSelector("#explore[aria-busy=false]");
const status = (page) => textOf(page, "#explore-status");
const buffers = (page) => page.$eval(part("buffers"), (canvas) => canvas.toDataURL());
const values = (page) => page.$$eval("#explore-values input", (all) => all.map((i) => Number(i.value)));

/** The editor makes elements for the lines in view alone, but a copy takes them all. */
async function editorText(page) {
  await page.focus("#explore .cm-content");
  await page.keyboard.down("Control");
  await page.keyboard.press("a");
  await page.keyboard.up("Control");
  return page.$eval("#explore .cm-content", (element) => {
    let copied;
    const clipboardData = {clearData() {}, setData: (_, text) => (copied = text)};
    element.dispatchEvent(Object.assign(new Event("copy", {bubbles: true}), {clipboardData}));
    return copied;
  });
}

async function open(t, hash, options) {
  const page = await openLab(t, hash, options);
  await settled(page);
  return page;
}

async function type(page, text) {
  await setEditorText(page, "#explore", text);
  await settled(page);
}

async function press(page, selector) {
  await page.click(selector);
  await settled(page);
}

async function reload(page) {
  await page.reload();
  await settled(page);
}

async function go(page, hash) {
  await page.evaluate((next) => new Promise((changed) => {
    addEventListener("hashchange", () => changed(), {once: true});
    location.hash = next;
  }), hash);
  await settled(page);
}

async function drop(page, name, text) {
  await page.$eval("#explore .cm-content", (element, name, text) => {
    const dataTransfer = {files: [new File([text], name)]};
    element.dispatchEvent(Object.assign(new Event("drop", {bubbles: true}), {dataTransfer}));
  }, name, text);
  await settled(page);
}

/** A place on the plot, in fractions of its width and height. */
async function onPlot(page, across, down) {
  const {x, y, width, height} = await (await page.$(part("plot"))).boundingBox();
  return [Math.round(x + across * width), Math.round(y + down * height)];
}

/** Four corners with room between them. The offset is one that the engine takes out. */
const FAR = 1e9;
const corners = {table: {
  title: "corners", columns: ["x", "y"], centers: [[FAR, 0], [FAR + 10, 10]],
  rows: [[FAR, 0], [FAR, 10], [FAR + 10, 0], [FAR + 10, 10]],
}};

test("a chosen file gives the native hash on raster and on cpu", async (t) => {
  const page = await open(t, linkTo(corners));
  const path = join(root, "datasets/iris.csv");
  const {hash} = JSON.parse(glcluster("kmeans", path, "-k", "3", "--engine", "cpu", "--json"));
  await (await page.$("#explore-file")).uploadFile(path);
  await page.waitForFunction(() => document.body.innerText.includes("Loaded iris.csv"));
  await press(page, "#explore-compare");
  assert.match(await status(page), new RegExp(`${hash} on raster and ${hash} on cpu`));
});

test("a dropped file is read, and a bad one changes nothing", async (t) => {
  const page = await open(t, linkTo(corners));
  await drop(page, "<b>few.csv", "<i>a;b\n1;2\n3;4\n5;7\n9;9\n");
  assert.equal(await textOf(page, "#explore-summary"), "Points: 4. Centers: 3.");
  assert.equal(await textOf(page, "#explore-values"), "<i>ab");
  await drop(page, "mixed.csv", "customer_id,a,b,kind\n11,1,2,x\n12,3,4,y\n13,5,7,x\n14,9,9,y\n");
  assert.match(await status(page), /(?=.*customer_id)(?=.*kind)/);
  assert.doesNotMatch(await status(page), /--/);
  await drop(page, "ragged.csv", "a,b\n1,2\n3\n4,5\n");
  assert.match(await status(page), /ragged\.csv.*3/);
  assert.equal(await textOf(page, "#explore-summary"), "Points: 4. Centers: 3.");
  await drop(page, "word.csv", `a,b\n${"1,2\n3,4\n".repeat(20)}5,oops\n`);
  assert.match(await status(page), /word\.csv.*oops.*correct the file/);
  assert.doesNotMatch(await status(page), /--/);
  await drop(page, "long.csv", `a,b\n${Array.from({length: 3000}, (_, i) => `${i},${i % 7}\n`).join("")}`);
  assert.match(await status(page), /1024 evenly spaced rows of the 3000/);
  const wide = (_, i) => Array.from({length: 64}, (_, j) => Math.sin(64 * i + j)).join();
  await drop(page, "wide.csv", Array.from({length: 600}, wide).join("\n"));
  assert.match(await status(page), /512 evenly spaced rows of the 600/);
});

test("every setting changes the buffers, and a link reproduces them", async (t) => {
  const page = await open(t, linkTo(corners, 4));
  const first = await buffers(page);
  for (const [name, value] of [["depthFunction", "GL_ALWAYS"], ["stencilOperation", "GL_INCR"]]) {
    await page.select(`[name=${name}]`, value);
    await settled(page);
    assert.notEqual(await buffers(page), first, name);
    assert.match(await textOf(page, part("state")), new RegExp(value));
    await press(page, "#explore-undo");
    assert.equal(await buffers(page), first);
  }
  await page.select("[name=depthFormat]", "24-bit fixed");
  await page.type("[name=scale]", "2^-28\n");
  await settled(page);
  assert.match(await textOf(page, part("state")), /24/);
  assert.notEqual(await buffers(page), first);
  await type(page, halved);
  await page.click(part("next"));
  const [picture, hash] = [await buffers(page), await page.evaluate(() => location.hash)];

  const other = await open(t, hash);
  assert.match(await textOf(other, part("count")), /^Step 5 /);
  assert.equal(await buffers(other), picture);
  assert.equal(await editorText(other), halved);
  await go(other, linkTo(corners, 4));
  assert.equal(await buffers(other), first);
  await go(other, hash.slice(0, -40));
  assert.match(await status(other), /damaged/);
  await go(other, linkTo({table: {...corners.table, rows: [[1], ["x"]]}}));
  assert.match(await status(other), /damaged/);
});

test("the mouse and the keyboard add, move and remove", async (t) => {
  const page = await open(t, linkTo(corners, 4));
  const [from, to] = [await onPlot(page, 0.5, 0.6), await onPlot(page, 0.6, 0.35)];
  await page.click("[name=Points]");
  for (const [kind, added] of [["point", "Points: 5. Centers: 2."], ["center", "Points: 4. Centers: 3."]]) {
    await page.select("#explore-kind", kind);
    await page.mouse.click(...from);
    await settled(page);
    assert.equal(await textOf(page, "#explore-summary"), added);
    const [x, y] = await values(page);
    assert.ok(Math.abs(x - FAR - 5) < 3 && Math.abs(y - 4) < 3, `${x}, ${y}`);
    const before = await buffers(page);
    await page.mouse.down();
    await page.mouse.move(...to, {steps: 3});
    await settled(page);
    assert.notEqual(await buffers(page), before, "the buffers follow before the button is let go");
    await page.mouse.up();
    await settled(page);
    const [movedX, movedY] = await values(page);
    assert.ok(movedX > x && movedY > y);
    await page.focus("#explore-values input");
    await page.keyboard.press("ArrowUp");
    await settled(page);
    await press(page, "#explore-undo");
    assert.deepEqual(await values(page), [movedX, movedY]);
    await page.focus("#explore-remove");
    await page.keyboard.press("Enter");
    await settled(page);
    assert.equal(await textOf(page, "#explore-summary"), "Points: 4. Centers: 2.");
  }
  for (let i = 0; i < 3; i++) await press(page, "#explore-add");
  assert.match(await status(page), /more centers than points/);
});

test("a finger adds and drags on a phone", {skip: isFirefox && "no touch screen"}, async (t) => {
  const page = await open(t, linkTo(corners), {width: 390, height: 720, touch: true});
  const [x, y] = await onPlot(page, 0.5, 0.5);
  await page.touchscreen.tap(x, y);
  await settled(page);
  const before = await values(page);
  await page.touchscreen.touchStart(x, y);
  await page.touchscreen.touchMove(x + 30, y - 30);
  await page.touchscreen.touchEnd();
  await settled(page);
  assert.equal(await textOf(page, "#explore-summary"), "Points: 5. Centers: 2.");
  assert.ok((await values(page)).every((value, j) => value > before[j]));
  assert.ok(await page.$eval("#explore", (tab) => tab.scrollWidth <= tab.clientWidth));
});

test("a broken shader's error is at its line, and no text is lost", async (t) => {
  const page = await open(t, linkTo(corners, 4));
  const first = await buffers(page);
  const line = original.split("\n").findIndex((text) => text.includes(DEPTH)) + 1;
  const broken = original.replace("* u_scale;", "* u_scales;");
  await type(page, broken);
  assert.match(await textOf(page, "#explore-errors"), new RegExp(`^Line ${line}: .*u_scales`));
  assert.equal(await buffers(page), first);
  await reload(page);
  assert.equal(await editorText(page), broken);
  await go(page, linkTo({...corners, shader: halved}));
  await type(page, `${halved}// more\n`);
  await page.$eval("#explore-drafts", (select) => {
    select.selectedIndex = 1;
    select.dispatchEvent(new Event("change"));
  });
  assert.equal(await editorText(page), broken);
  await page.evaluate(() => history.replaceState(null, "", "#"));
  await reload(page);
  assert.equal(await editorText(page), broken);
});

test("an endless loop is cut short", async (t) => {
  const page = await open(t, linkTo(corners, 4));
  const first = await buffers(page);
  await type(page, endless);
  assert.match(await status(page), /A loop .* was stopped/);
  assert.equal(await buffers(page), first);
  assert.equal(await editorText(page), endless);
});

test("a shader that hangs or loses the context waits for Run, also after a reload", async (t) => {
  // A driver's failures, on demand.
  const prepare = () => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function(message) {
      const text = window.mended ? "" : JSON.stringify(message);
      if (text.includes("// hang")) window.hung = true;
      else if (text.includes("// lose")) this.dispatchEvent(new MessageEvent("message", {data: {lost: true}}));
      else post.call(this, message);
    };
  };
  const page = await open(t, linkTo(corners, 4), {prepare});
  await type(page, `${halved}// lose\n`);
  assert.match(await status(page), /took the GPU away.*last shader that ran/);
  await setEditorText(page, "#explore", `${halved}// hang\n`);
  await page.waitForFunction(() => window.hung);
  await reload(page);
  assert.match(await status(page), /did not finish last time/);
  assert.equal(await editorText(page), `${halved}// hang\n`);
  const standIn = await buffers(page);
  await page.evaluate(() => (window.mended = true));
  await press(page, "#explore-run");
  assert.equal(await status(page), "");
  assert.notEqual(await buffers(page), standIn);
});
