// Runs one test file with node:test, in this process.
"use strict";

const { syncBuiltinESMExports } = require("module");
const nodeTest = require("node:test");
const { pathToFileURL } = require("url");
const { promisify } = require("util");
const events = require("./judge_events.cjs");
const reporter = require("./node_reporter.cjs");

const ROOT = "<root>";

// Tests may replace the timers.
const { setImmediate } = globalThis;
/** The signal of each test that was skipped. Unlike its context, that is the same object in every hook. */
const skippedTests = new WeakSet();

function letReporterCatchUp() {
  return new Promise((resolve) => setImmediate(resolve));
}

/** Sends each hook of this kind through `around`, which gets the hook's context and a function that runs it. */
function wrapHooks(kind, around) {
  const add = nodeTest[kind];
  nodeTest[kind] = (hook, options) => {
    const promising = hook.length > 1 ? promisify(hook) : hook;
    return add((context) => around(context, () => promising.call(context, context)), options);
  };
}

/** A suite's hook that never returns is to cost that suite alone. */
function announceSuiteHook(suite, run) {
  if (suite === undefined || suite.name === ROOT) return run();
  return letReporterCatchUp().then(() => {
    const scope = reporter.scopeOf(suite.name);
    events.send("load", scope);
    return events.isSkipped(scope) ? undefined : run();
  });
}

nodeTest.beforeEach(async (test) => {
  await letReporterCatchUp();
  const id = reporter.takeId(test.name);
  if (events.isSkipped(id)) {
    skippedTests.add(test.signal);
    // A hook can keep a test from running only by failing. The judge has that test's result already.
    throw new Error("skipped");
  }
  events.send("start", id);
});
wrapHooks("before", announceSuiteHook);
wrapHooks("after", announceSuiteHook);
// The teacher's `beforeEach` has not run for a skipped test, so there is nothing to undo.
wrapHooks("afterEach", (test, run) => (skippedTests.has(test.signal) ? undefined : run()));
syncBuiltinESMExports();

import(pathToFileURL(process.argv[2])).catch((error) => {
  events.send("broken", "", ...events.describe(error));
  events.send("done");
  process.exit(0);
});
