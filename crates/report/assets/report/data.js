// Reads the records that src/html/records.rs describes. Each is one line of JSON, parsed when it is asked for.

/**
 * @typedef {number} Line Where another record is.
 * @typedef {number | null} Score Null means ungraded, which is not zero.
 * @typedef {"late" | "override"} AdjustmentKind
 *
 * @typedef {object} Problem
 * @property {string} id
 * @property {string} title
 * @property {number} max
 * @property {[name: string, studentsByVerdict: Record<string, number>][]} tests
 *
 * @typedef {object} Student
 * @property {string} id
 * @property {string} name
 * @property {boolean} late
 * @property {Score} total
 * @property {Cell[]} cells One for each problem.
 * @property {{file: string, reason: string, suggestions: string[]}[]} unmatched
 * @property {string[]} repairs
 *
 * @typedef {object} Cell What the grid shows of one grade.
 * @property {"graded" | "missing" | "ungraded"} status
 * @property {Score} score
 * @property {string | null} verdict
 * @property {AdjustmentKind[]} adjustmentKinds
 * @property {Line} workLine
 *
 * @typedef {object} Work The rest of one grade.
 * @property {string | null} ungradedReason
 * @property {{kind: AdjustmentKind, from: Score, to: number, reason: string}[]} adjustments
 * @property {{path: string, sourceLine: Line}[]} files
 * @property {Line | null} judgementLine
 *
 * @typedef {object} Judgement
 * @property {{toolchain: string | null, isolation: string, limits: object, testsHash: string | null}} conditions
 * @property {string} sourceHash
 * @property {string} message Why it was not tested.
 * @property {string} compiler The compiler's messages.
 * @property {string[]} repairs
 * @property {{name: string, score: number, max_score: number, blocked_by?: string}[]} groups
 * @property {Test[]} tests
 *
 * @typedef {object} Test
 * @property {string} name
 * @property {string} verdict
 * @property {number} cpuMs
 * @property {number} wallMs
 * @property {number} memoryBytes
 * @property {string} message
 * @property {string | null} repeatedBecause
 * @property {Evidence | null} evidence
 * @property {string | null} hint The teacher's.
 *
 * @typedef {object} Evidence
 * @property {Excerpt} [command]
 * @property {Excerpt} [arguments]
 * @property {Excerpt} [input]
 * @property {Excerpt} [output]
 * @property {Excerpt} [transcript]
 * @property {Excerpt} [stderr]
 * @property {Diff} [diff]
 * @property {string} [hint]
 *
 * @typedef {{lines: string[], cut: boolean}} Excerpt
 * @typedef {{rows: {side: "both" | "expected" | "actual", line: number, spans: string[]}[], cut: boolean}} Diff
 * @typedef {{kind: string, problem: string, students: string[], message: string}} Insight
 */

const recordLines = document.getElementById("data").textContent.trimEnd().split("\n");

/** @param {Line} line */
function readRecord(line) {
  return JSON.parse(recordLines[line]);
}

/** @returns {Student} */
function readStudent(line) {
  const student = readRecord(line);
  return { ...student, cells: student.cells.map(toCell), unmatched: student.unmatched.map(toUnmatchedFile) };
}

function toCell([status, score, verdict, adjustmentKinds, workLine]) {
  return { status, score, verdict, adjustmentKinds, workLine };
}

function toUnmatchedFile([file, reason, suggestions]) {
  return { file, reason, suggestions };
}

/** @returns {Work} */
function readWork(line) {
  const [ungradedReason, adjustments, files, judgementLine] = readRecord(line);
  return { ungradedReason, adjustments: adjustments.map(toAdjustment), files: files.map(toFile), judgementLine };
}

function toAdjustment([kind, from, to, reason]) {
  return { kind, from, to, reason };
}

function toFile([path, sourceLine]) {
  return { path, sourceLine };
}

/** @returns {{text: string, cut: boolean}} `cut` says that some of the file is left out. */
function readSource(line) {
  const [text, cut] = readRecord(line);
  return { text, cut };
}

/** @returns {Judgement} */
function readJudgement(line) {
  const [conditionsLine, notesLine, sourceHash, tests] = readRecord(line);
  return { ...readRecord(notesLine), conditions: readRecord(conditionsLine), sourceHash, tests: tests.map(toTest) };
}

function toTest([nameLine, verdict, cpuMs, wallMs, memoryKib, remarksLine]) {
  const name = readRecord(nameLine);
  const memoryBytes = memoryKib * 1024;
  const [message, repeatedBecause, evidence, hint] = readRecord(remarksLine);
  return { name, verdict, cpuMs, wallMs, memoryBytes, message, repeatedBecause, evidence, hint };
}

function toScoreChange([studentId, name, problemId, from, to]) {
  return { studentId, name, problemId, from, to };
}

/**
 * @type {{version: string, isolation: string, gradedAt: string, layout: string, maxTotal: number,
 *   problems: Problem[], students: Line[], insights: Insight[], changes: Array[]}}
 */
const report = readRecord(recordLines.length - 1);
const problems = report.problems;
const students = report.students.map(readStudent);
const studentsById = new Map(students.map((student) => [student.id, student]));
const scoreChanges = report.changes.map(toScoreChange);

/** The indexes of the problems for which somebody has work or a score. */
const attemptedProblems = [...problems.keys()].filter(isAttempted);

function isAttempted(problemIndex) {
  return students.some((student) => !isBlank(student.cells[problemIndex]));
}

/** Nothing was handed in, and the teacher gave no score either. */
function isBlank(cell) {
  return cell.status === "missing" && cell.adjustmentKinds.length === 0;
}

/** @returns {number | null} */
function indexOfProblem(id) {
  const index = problems.findIndex((problem) => problem.id === id);
  return index < 0 ? null : index;
}
