// Tells the judge what a JavaScript suite does. The engine's `suite/readers/driver_lines.rs` describes the lines.
"use strict";

const { readFileSync, writeSync } = require("fs");
const { inspect } = require("util");

const LONGEST_FIELD = 8000;
const ESCAPES = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\x16": "?", "\x17": "?" };
const COLOURS = /\x1b\[[\d;]*m/g;

const topFolder = process.cwd() + "/";
const skipped = new Set(readFileSync(0, "utf8").split("\n"));
const uses = new Map();

// Node does not wait for a pipe to take its output, so our lines and the tests' would be lost or mixed.
for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking?.(true);

function escape(field) {
  return field.slice(0, LONGEST_FIELD).replace(/[\\\t\n\x16\x17]/g, (letter) => ESCAPES[letter]);
}

function isSkipped(id) {
  return id !== "" && skipped.has(escape(id));
}

function send(kind, ...fields) {
  const mark = kind === "start" ? "\x16" : "\x17";
  writeSync(1, [mark + "judge", kind, ...fields.map(escape)].join("\t") + "\n");
}

/** The name with a number after it, if an earlier test has had it. */
function uniqueId(name) {
  uses.set(name, (uses.get(name) ?? 0) + 1);
  return uses.get(name) === 1 ? name : `${name} #${uses.get(name)}`;
}

function placeOf(error) {
  const own = String(error?.stack).split("\n").find((line) => line.includes(topFolder) && /:\d+/.test(line));
  return own?.split(topFolder)[1].match(/^.*?:\d+/)?.[0] ?? "";
}

/** The fields of a failure. `compared` has the expected and the actual value, if an equality failed. */
function describe(error, compared) {
  const message = typeof error?.message === "string" ? String(error) : inspect(error);
  const fields = [message.replace(COLOURS, "").replaceAll(topFolder, ""), placeOf(error)];
  if (!compared) return fields;
  const { expected, actual } = compared;
  if (typeof expected === "string" && typeof actual === "string" && expected.includes("\n")) {
    return [...fields, expected, actual];
  }
  return [...fields, inspect(expected, { depth: 6 }), inspect(actual, { depth: 6 })];
}

/** Sends a failure of `node:assert` or of Chai as such, and anything else as an exception. */
function sendFailure(id, error) {
  const isAssertion = error?.code === "ERR_ASSERTION" || error?.name === "AssertionError";
  const isEquality = isAssertion && /^(==|(deep)?(strict)?equal)$/i.test(error.operator);
  send(isAssertion ? "fail" : "error", id, ...describe(error, isEquality ? error : undefined));
}

module.exports = { describe, isSkipped, send, sendFailure, uniqueId };
