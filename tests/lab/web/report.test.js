// The page of --report, made from a table whose text is markup and too long for a phone.
import assert from "node:assert/strict";
import {mkdtempSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {test} from "node:test";
import {pathToFileURL} from "node:url";
import {glcluster, openTab, textOf} from "./harness.js";

const markup = "</title></svg><img src=x onerror=alert(1)><script>a</script>";

function makeReport(t) {
  const folder = mkdtempSync(join(tmpdir(), "glcluster-"));
  t.after(() => rmSync(folder, {recursive: true}));
  const rows = Array.from({length: 2400}, (_, i) => [
    (i % 8) * 1e9 + i, (i * 7) % 13 - 1e6, -(i % 8) * 1e-7, `${i % 2 ? markup : "W".repeat(500)}`,
    `${i % 8}${"M".repeat(90)}`]);
  const [table, report] = [join(folder, `&lt;${"w".repeat(80)}.csv`), join(folder, "report.html")];
  writeFileSync(table, [[markup, "W".repeat(200), "z", "note", "kind"], ...rows].join("\n"));
  glcluster("kmeans", table, "-k", "7:9", "--truth", "kind", "--engine", "cpu", "-q",
    "--report", report);
  return pathToFileURL(report).href;
}

test("a report loads nothing, keeps text as text, and fits a phone and a sheet", async (t) => {
  const url = makeReport(t);
  const page = await openTab(t);
  const [requests, complaints] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => complaints.push(message.text()));
  await page.goto(url);
  assert.deepEqual(requests.filter((address) => !address.startsWith("data:")), [url]);
  assert.deepEqual(complaints, []);

  assert.equal(await page.$("script, img, [onerror]"), null);
  assert.ok((await textOf(page, ".overview")).includes(markup));
  assert.match(await page.title(), /clusters in &lt;www/);

  await page.$$eval("details", (all) => all.forEach((details) => details.setAttribute("open", "")));
  for (const [media, width] of [["screen", 360], ["screen", 700], ["print", 670]]) {
    await page.emulateMediaType(media);
    await page.setViewport({width, height: 800});
    const clipped = await page.$$eval("main :not(svg *)", (all, right) => all
      .filter((element) => element.getBoundingClientRect().right > right + 1
        || (element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1))
      .map((element) => `${element.tagName} ${element.textContent.slice(0, 60)}`), width);
    assert.deepEqual(clipped, [], `${media} at ${width}`);
  }
});
