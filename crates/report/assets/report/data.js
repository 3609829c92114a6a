// Reads the data that report/html.rs wrote: one JSON value a line, parsed when it is asked for.

/**
 * @typedef {number} Line Where another value is.
 * @typedef {number | null} Score Null means ungraded, which is not zero.
 * @typedef {"late" | "override"} AdjustmentKind
 * @typedef {{id: string, title: string, max: number, tests: [name: string, verdicts: Record<string, number>][]}} Problem
 * @typedef {{status: "graded" | "missing" | "ungraded", score: Score, verdict: string | null,
 *   adjusted: AdjustmentKind[], work: Line}} Cell
 * @typedef {{id: string, name: string, late: boolean, total: Score, cells: Cell[], repairs: string[],
 *   unmatched: [file: string, reason: string, suggestions: string[]][]}} Student
 * @typedef {[kind: AdjustmentKind, from: Score, to: number, reason: string]} Adjustment
 * @typedef {[reason: string | null, Adjustment[], files: [path: string, source: Line][], judgement: Line | null]} Work
 * @typedef {[text: string, cut: boolean]} Source
 * @typedef {[setting: Line, notes: Line, sourceHash: string, Test[]]} Judgement
 * @typedef {[name: Line, verdict: string, cpuMs: number, wallMs: number, memoryKib: number, remarks: Line]} Test
 * @typedef {[message: string, repeatedBecause: string | null, Evidence | null]} Remarks
 * @typedef {{lines: string[], cut: boolean}} Excerpt
 * @typedef {{rows: {side: "both" | "expected" | "actual", line: number, spans: string[]}[], cut: boolean}} Diff
 * @typedef {{input?: Excerpt, output?: Excerpt, transcript?: Excerpt, stderr?: Excerpt, diff?: Diff, hint?: string}} Evidence
 * @typedef {{kind: string, problem: string, students: string[], message: string}} Insight
 * @typedef {[student: string, name: string, problem: string, from: Score, to: Score]} Change
 */

const records = document.getElementById("data").textContent.trimEnd().split("\n");

/** @param {Line} line */
const record = (line) => JSON.parse(records[line]);

/**
 * @type {{version: string, isolation: string, gradedAt: string, layout: string, maxTotal: number,
 *   problems: Problem[], students: Line[], insights: Insight[], changes: Change[]}}
 */
const report = record(records.length - 1);
const problems = report.problems;

/** @type {Student[]} */
const students = report.students.map(record).map((student) => ({
  ...student,
  cells: student.cells.map(([status, score, verdict, adjusted, work]) => ({ status, score, verdict, adjusted, work })),
}));
const studentsById = new Map(students.map((student) => [student.id, student]));

/** Indices of the problems for which somebody has work or a score. */
const attempted = [...problems.keys()].filter((index) =>
  students.some(({ cells }) => cells[index].status !== "missing" || cells[index].adjusted.length),
);

/** @param {string} id */
const problemIndex = (id) => problems.findIndex((problem) => problem.id === id);

/** @type {Record<string, string>} */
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
