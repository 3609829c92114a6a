// Runs the test files that are named on the command line with Jest, in this process.
"use strict";

const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");
const events = require("./judge_events.cjs");

const TEACHERS_SETTINGS = ["jest.config.js", "jest.config.cjs", "jest.config.mjs", "jest.config.json"];
const LIBRARIES = (process.env.NODE_PATH ?? "").split(":").filter(Boolean);
const MODULE_SYNTAX = /^\s*(import\s*[\w{*'"]|export\s*[\w{*])/m;
const SCRIPT_SYNTAX = /\bmodule\.exports\b|\bexports\.\w|\brequire\(/;
/** For Jest's `moduleNameMapper`: finds each renamed script by its old name. */
const oldNames = {};
const files = process.argv.slice(2);

/** The path of Jest itself or of a package that comes with it, if it is installed. */
function find(name) {
  try {
    return require.resolve(name, { paths: [...LIBRARIES, process.env.JUDGE_FRAMEWORK].filter(Boolean) });
  } catch {
    return undefined;
  }
}

/** How the ids of a file's tests begin. */
function scopeOf(file) {
  return files.length === 1 ? "" : path.relative(".", file) + "::";
}

function setModuleKind(settings, type) {
  fs.rmSync("package.json", { force: true });
  fs.writeFileSync("package.json", JSON.stringify({ ...settings, type }));
}

/** Jest tells a CommonJS script among modules only by its extension. */
function renameScripts(folder) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) renameScripts(file);
    else if (file.endsWith(".js") && !files.includes(file) && !isModule(file) && holds(file, SCRIPT_SYNTAX)) {
      fs.renameSync(file, file.replace(/js$/, "cjs"));
      oldNames[`^(\\..*/${path.basename(file, ".js").replace(/\W/g, "\\$&")})\\.js$`] = ["$1.js", "$1.cjs"];
    }
  }
}

function holds(file, pattern) {
  return pattern.test(fs.readFileSync(file, "utf8"));
}

function isModule(file) {
  return holds(file, MODULE_SYNTAX);
}

/** Babel is slow, so it is used only for `import`, and for moving `jest.mock` to the top of a file. */
function transform() {
  const settings = fs.existsSync("package.json") ? JSON.parse(fs.readFileSync("package.json", "utf8")) : {};
  const toCommonJs = settings.type !== "commonjs" && find("@babel/plugin-transform-modules-commonjs");
  const hasMocks = files.some((file) => fs.readFileSync(file, "utf8").includes("jest.mock("));
  if (toCommonJs) {
    setModuleKind(settings, "commonjs");
  } else if (settings.type === undefined && files.some(isModule)) {
    // Without the plugin, Jest runs the modules as they are.
    setModuleKind(settings, "module");
    renameScripts(".");
  }
  if (!toCommonJs && !hasMocks) return {};
  const babel = { babelrc: false, configFile: false, plugins: toCommonJs ? [toCommonJs] : [] };
  return { "\\.js$": [find("babel-jest"), babel] };
}

/** The file is read as the kind of module that it is, which need not be the kind of the tests. */
async function teachersSettings() {
  const name = TEACHERS_SETTINGS.find((one) => fs.existsSync(one));
  if (name === undefined) return {};
  const text = fs.readFileSync(name, "utf8").replace(/^\uFEFF/, "");
  if (name.endsWith(".json")) return JSON.parse(text);
  const copy = path.resolve(/^\s*export\s+default\b/m.test(text) ? ".jest-settings.mjs" : ".jest-settings.cjs");
  fs.writeFileSync(copy, text);
  const settings = (await import(pathToFileURL(copy))).default;
  return typeof settings === "function" ? settings() : settings;
}

async function main() {
  const wanted = files.filter((file) => !events.isSkipped(scopeOf(file)));
  const teachers = await teachersSettings();
  // Babel is set up here, since the presets that the teacher's project has installed are not at hand.
  const otherTransforms = Object.entries(teachers.transform ?? {}).filter(([, tool]) => tool !== "babel-jest");
  const config = {
    ...teachers,
    transform: { ...Object.fromEntries(otherTransforms), ...transform() },
    moduleNameMapper: { ...teachers.moduleNameMapper, ...oldNames },
    projects: undefined,
    testRegex: undefined,
    rootDir: process.cwd(),
    roots: ["<rootDir>"],
    modulePaths: LIBRARIES,
    testMatch: ["**/*"],
    testEnvironment: path.join(__dirname, "jest_environment.cjs"),
    reporters: [path.join(__dirname, "jest_reporter.cjs")],
    collectCoverage: false,
    bail: 0,
  };
  const options = { _: wanted, runTestsByPath: true, runInBand: true, watchman: false, cache: false, ci: true };
  if (wanted.length > 0) {
    await require(find("jest")).runCLI({ ...options, config: JSON.stringify(config) }, [process.cwd()]);
  }
  events.send("done");
  process.exit(0);
}

module.exports = { find, scopeOf };
main();
