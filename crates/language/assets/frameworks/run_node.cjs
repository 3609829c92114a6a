// Runs one test file with node:test, in this process.
"use strict";

const { beforeEach } = require("node:test");
const { pathToFileURL } = require("url");
const events = require("./judge_events.cjs");
const reporter = require("./node_reporter.cjs");

// Tests may replace the timers.
const { setImmediate } = globalThis;

beforeEach(async (test) => {
  await new Promise((resolve) => setImmediate(resolve));
  const id = reporter.takeId(test.name);
  // A hook can keep a test from running only by failing. The judge has that test's result already.
  if (events.isSkipped(id)) throw new Error("skipped");
  events.send("start", id);
});

import(pathToFileURL(process.argv[2])).catch((error) => {
  events.send("broken", "", ...events.describe(error));
  events.send("done");
  process.exit(0);
});
