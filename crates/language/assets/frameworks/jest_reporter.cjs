// Only a reporter hears that a test file could not be loaded.
"use strict";

const events = require("./judge_events.cjs");
const { scopeOf } = require("./run_jest.cjs");

module.exports = class {
  onTestResult(test, result) {
    const error = result.testExecError;
    if (error && result.testResults.length === 0) {
      events.send("broken", scopeOf(test.path), ...events.describe(Object.assign(new Error(error.message), error)));
    }
  }
};
