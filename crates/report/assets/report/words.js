// Puts scores, sizes and verdicts into words, and chooses their colours.

/** @typedef {"good" | "part" | "bad" | "open" | "none"} Tone A class in base.css. "open" waits for the teacher. */

const KIB = 1024;
const MIB = 1024 * KIB;

const VERDICT_WORDS = {
  AC: "accepted",
  PARTIAL: "partly right",
  WA: "wrong answer",
  TLE: "time limit exceeded",
  MLE: "memory limit exceeded",
  OLE: "output limit exceeded",
  RE: "runtime error",
  CE: "compile error",
  JE: "judge error",
  SKIPPED: "not run",
};

/** Any other verdict is "bad". */
const VERDICT_TONES = { AC: "good", PARTIAL: "part", JE: "open", SKIPPED: "none" };

const FLAG_LOOKS = {
  late: { tone: "part", tag: "late penalty", title: "Late penalty" },
  closed: { tone: "bad", tag: "after closing", title: "Too late" },
  override: { tone: "open", tag: "overridden", title: "Overridden" },
  changed: { tone: "open", tag: "changed since marked" },
};

/** Namesakes are told apart by their ids. */
function nameOf(student) {
  return sharedNames.has(student.name) ? `${student.name} (${student.id})` : student.name;
}

function isFailure(verdict) {
  return !["AC", "SKIPPED", "JE"].includes(verdict);
}

/** @param {Score} score */
function formatScore(score) {
  if (score === null) return "ungraded";
  return String(Math.round(score * 100) / 100);
}

/** "40 of 100". */
function formatScoreOutOf(score, max) {
  if (score === null) return "Ungraded";
  return `${formatScore(score)} of ${formatScore(max)}`;
}

/** "1 test", "2 tests". */
function formatCount(number, noun) {
  return number === 1 ? `1 ${noun}` : `${number} ${noun}s`;
}

function formatSize(bytes) {
  if (bytes < MIB) return `${Math.round(bytes / KIB)} KiB`;
  // Going through a number drops a needless ".0".
  return `${Number((bytes / MIB).toFixed(1))} MiB`;
}

function describeUnmatchedFile({ file, reason, suggestions }) {
  if (suggestions.length === 0) return `${file} ${reason}`;
  return `${file} ${reason} (perhaps ${suggestions.join(" or ")})`;
}

/** @returns {Tone} */
function verdictTone(verdict) {
  return VERDICT_TONES[verdict] ?? "bad";
}

/**
 * @param {Cell} cell
 * @param {Problem} problem
 * @returns {Tone}
 */
function cellTone(cell, problem) {
  if (cell.score === null) return "open";
  if (isBlank(cell)) return "none";
  // On a problem that is worth no points, only the verdict tells.
  if (cell.score >= problem.max && (problem.max > 0 || cell.verdict === "AC")) return "good";
  return cell.score > 0 ? "part" : "bad";
}
