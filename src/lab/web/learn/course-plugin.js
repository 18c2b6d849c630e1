// Reads the folders of course/ at build time, for Node. docs/teaching/course.md describes a folder.
import {existsSync, readFileSync, readdirSync} from "node:fs";
import {join} from "node:path";
import {fileURLToPath} from "node:url";
import {marked} from "marked";

const COURSE = fileURLToPath(new URL("../../../../course", import.meta.url));

/** @param {string} path */
const readText = (path) =>
  readFileSync(path, "utf8")
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n");

/** The names in a folder that may be absent, without those that editors and file managers leave. @param {string} folder */
const list = (folder) =>
  existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => !/^\.|~$/.test(name))
        .sort()
    : [];

/** @param {string} folder */
const readFiles = (folder) =>
  Object.fromEntries(list(folder).map((name) => [name, readText(join(folder, name))]));

/** Every exercise, in the order of the folders' names. */
export function readCourse() {
  return readdirSync(COURSE, {withFileTypes: true})
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort()
    .map((id) => {
      const folder = join(COURSE, id);
      const [, title, text] = /^# (.*)\n([^]*)/.exec(readText(join(folder, "text.md"))) ?? [];
      if (!title) throw new Error(`course/${id}/text.md must start with "# " and the title`);
      const [given, starter, solution] = ["given", "starter", "solution"].map((name) =>
        readFiles(join(folder, name)),
      );
      if (
        !Object.keys(starter).length ||
        Object.keys(starter).join() !== Object.keys(solution).join()
      ) {
        throw new Error(`course/${id}: starter/ and solution/ must hold files of the same names`);
      }
      const wrong = Object.fromEntries(
        list(join(folder, "wrong")).map((name) => [
          name,
          {...solution, ...readFiles(join(folder, "wrong", name))},
        ]),
      );
      const hint = readText(join(folder, "hint.md"));
      return {
        id,
        title,
        text: marked.parse(text),
        hint: marked.parse(hint),
        given,
        starter,
        solution,
        wrong,
      };
    });
}

/** Serves the modules that course.d.ts declares. @type {import("esbuild").Plugin} */
export const coursePlugin = {
  name: "course",
  setup(build) {
    build.onResolve({filter: /^course:/}, ({path}) => ({path, namespace: "course"}));
    build.onLoad({filter: /^course:pages$/, namespace: "course"}, () => ({
      contents: JSON.stringify(readCourse().map((exercise) => ({...exercise, wrong: undefined}))),
      loader: "json",
    }));
    build.onLoad({filter: /^course:scripts$/, namespace: "course"}, () => ({
      contents: `export default {${readCourse().map(
        ({id}) =>
          `${JSON.stringify(id)}: require(${JSON.stringify(`./${id}/exercise.js`)}).default`,
      )}};`,
      resolveDir: COURSE,
    }));
    build.onLoad({filter: /^course:worker$/, namespace: "course"}, async () => {
      const {outputFiles} = await build.esbuild.build({
        ...build.initialOptions,
        entryPoints: ["learn/worker.js"],
      });
      return {contents: outputFiles?.[0].text, loader: "text"};
    });
  },
};
