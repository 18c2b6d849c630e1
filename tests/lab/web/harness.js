// Opens the built lab from file://. GLC_LAB names the page, and GLC_BROWSER the browser: chromium,
// firefox, firefox-esr, or the path of one. Firefox has WebGL only on a display, as under xvfb-run.
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {createRequire} from "node:module";
import {join, resolve} from "node:path";
import {after} from "node:test";
import {fileURLToPath, pathToFileURL} from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const labPath = resolve(root, process.env.GLC_LAB ?? "build/lab.html");
export const labUrl = pathToFileURL(labPath).href;
export const require = createRequire(join(root, "src/lab/web/"));

const program = process.env.GLC_BROWSER ?? "chromium";
export const isFirefox = /firefox/i.test(program);

/** Runs the native command, and returns what it prints. */
export const glcluster = (...args) => execFileSync(
  resolve(root, process.env.GLCLUSTER ?? "build/glcluster"), args, {encoding: "utf8"});

const chromium = {
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic",
    "--disable-background-networking", "--disable-component-update",
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
};
const firefox = {
  browser: "firefox", headless: false, extraPrefsFirefox: {"webgl.force-enabled": true},
};

let browser;
export async function closeBrowser() {
  await browser?.close();
  browser = undefined;
}
after(closeBrowser);

/**
 * Returns a blank page of Puppeteer's, with empty storage. When the test `t` ends the page is
 * closed, and an uncaught error fails the test.
 */
export async function openTab(t) {
  browser ??= await require("puppeteer-core").launch({
    executablePath: execFileSync("which", [program], {encoding: "utf8"}).trim(),
    ...(isFirefox ? firefox : chromium),
  });
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  t.after(async () => {
    if (context.browser().connected) await context.close();
    assert.deepEqual(errors, []);
  });
  page.setDefaultTimeout(60_000);
  return page;
}

/** Opens the lab in a tab of its own. `prepare` runs in the page before the lab does. */
export async function openLab(t, hash = "", {width = 1366, height = 768, touch, prepare} = {}) {
  const page = await openTab(t);
  await page.setViewport({width, height, ...(touch && {hasTouch: true})});
  if (prepare) await page.evaluateOnNewDocument(prepare);
  await page.goto(labUrl + hash);
  return page;
}

export const textOf = (page, selector) => page.$eval(selector, (element) => element.textContent);

/** Replaces the text of the editor inside `selector`, as a paste would. */
export async function setEditorText(page, selector, text) {
  await page.focus(`${selector} .cm-content`);
  await page.keyboard.down("Control");
  await page.keyboard.press("a");
  await page.keyboard.up("Control");
  await page.$eval(`${selector} .cm-content`, (element, pasted) => {
    const event = new Event("paste", {bubbles: true, cancelable: true});
    element.dispatchEvent(Object.assign(event, {clipboardData: {getData: () => pasted}}));
  }, text);
}
