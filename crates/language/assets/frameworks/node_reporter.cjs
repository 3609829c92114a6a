// A reporter for node:test. Its events arrive late, so `run_node.cjs` waits for them before each test.
"use strict";

const events = require("./judge_events.cjs");

const SEPARATOR = " > ";

/** The tests and suites that have been taken from the queue, and have not ended. */
const open = [];
/** By depth, the id of the last of them. */
const lastIds = [];

function begin({ name, nesting }) {
  const id = events.uniqueId(nesting === 0 ? name : lastIds[nesting - 1] + SEPARATOR + name);
  lastIds[nesting] = id;
  open.push({ id, name, nesting, hasStarted: false });
  events.send("load", nesting === 0 ? id + SEPARATOR : lastIds[0] + SEPARATOR);
}

function end({ name, nesting, skip, todo, details }) {
  const index = open.findIndex((test) => test.name === name && test.nesting === nesting);
  if (index < 0) return;
  const [{ id }] = open.splice(index, 1);
  // Subtests speak for themselves.
  const error = details.error?.failureType === "subtestsFailed" ? undefined : details.error;
  if (details.type === "suite") {
    if (error) events.send("broken", id + SEPARATOR, ...events.describe(error.cause ?? error));
  } else if (skip !== undefined || todo !== undefined) {
    events.send("skip", id);
  } else if (!error) {
    events.send("pass", id);
  } else if (error.failureType === "testTimeoutFailure") {
    events.send("timeout", id, error.message);
  } else {
    events.sendFailure(id, error.cause ?? error);
  }
}

module.exports = async function* report(source) {
  for await (const { type, data } of source) {
    if (type === "test:dequeue") begin(data);
    if (type === "test:pass" || type === "test:fail") end(data);
  }
  events.send("done");
};

/** How the ids begin of the tests in the running suite of this name. */
module.exports.scopeOf = (name) => {
  const suite = open.findLast((one) => one.name === name);
  return suite === undefined ? "" : suite.id + SEPARATOR;
};

/** The id of the test of this name that is about to start. */
module.exports.takeId = (name) => {
  const test = open.findLast((one) => one.name === name && !one.hasStarted);
  if (test === undefined) return name;
  test.hasStarted = true;
  return test.id;
};
