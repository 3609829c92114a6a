// Jest's environment for Node, which also hears of each test as it starts and ends.
"use strict";

const events = require("./judge_events.cjs");
const { find, scopeOf } = require("./run_jest.cjs");

const installed = require(find("jest-environment-node"));
const EQUALITIES = ["toBe", "toEqual", "toStrictEqual"];

function fullName(test) {
  // The outermost block is Jest's own.
  return test.parent?.parent ? `${fullName(test.parent)} > ${test.name}` : test.name;
}

function sendEnding(id, errors) {
  if (errors.length === 0) return events.send("pass", id);
  const error = [errors[0]].flat()[0];
  const message = String(error?.message ?? error);
  const result = error?.matcherResult;
  if (message.startsWith("Exceeded timeout")) return events.send("timeout", id, message);
  if (result === undefined && !/^\W*(\[\d+m)?expect[.(]/.test(message)) return events.sendFailure(id, error);
  const isEquality = EQUALITIES.includes(result?.name) && !result.pass;
  events.send("fail", id, ...events.describe(error, isEquality ? result : undefined));
}

module.exports = class extends (installed.TestEnvironment ?? installed) {
  constructor(config, context) {
    super(config, context);
    this.scope = scopeOf(context.testPath);
    this.ids = new Map();
    events.send("load", this.scope);
  }

  /** How the ids of the tests in a `describe` block begin. */
  scopeOfBlock(block) {
    return block.parent ? `${this.scope}${fullName(block)} > ` : this.scope;
  }

  handleTestEvent({ name, test, describeBlock, hook }, state) {
    if (name === "run_describe_start") {
      if (events.isSkipped(this.scopeOfBlock(describeBlock))) describeBlock.mode = "skip";
    } else if (name === "hook_start" && hook.type.endsWith("All")) {
      events.send("load", this.scopeOfBlock(hook.parent));
    } else if (name === "test_start") {
      this.ids.set(test, events.uniqueId(this.scope + fullName(test)));
      if (events.isSkipped(this.ids.get(test))) test.mode = "skip";
      else events.send("start", this.ids.get(test));
    } else if (name === "test_skip" || name === "test_todo") {
      events.send("skip", this.ids.get(test));
    } else if (name === "test_done") {
      sendEnding(this.ids.get(test), test.errors);
    } else if (name === "run_finish" && state.unhandledErrors.length > 0) {
      events.send("broken", this.scope, ...events.describe([state.unhandledErrors[0]].flat()[0]));
    }
  }
};
