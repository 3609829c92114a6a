// Reads the records of a graded class.

/**
 * @typedef {number | null} Score Null means ungraded, which is not zero.
 * @typedef {"late" | "closed" | "override" | "changed"} GradeFlag
 *
 * @typedef {object} Problem
 * @property {string} id
 * @property {string} title
 * @property {number} max
 * @property {boolean} wasSet Otherwise it counts for nothing.
 * @property {string} command How the command starts that runs a student's work again.
 * @property {ProblemTest[]} tests
 *
 * @typedef {object} ProblemTest
 * @property {string} name
 * @property {string} typedName For a shell.
 * @property {Record<string, number>} studentsByVerdict
 * @property {Line | null} inputLine Of an Excerpt.
 *
 * @typedef {object} Student
 * @property {string} id
 * @property {string} name
 * @property {string | null} submitter Their id in the download, for a shell.
 * @property {boolean} late
 * @property {string[]} timing When the work was due, and when it came.
 * @property {boolean} hasExtension
 * @property {boolean} isLatenessOverridden
 * @property {Score} total
 * @property {Cell[]} cells One for each problem.
 * @property {{file: string, reason: string, suggestions: string[]}[]} unmatched
 * @property {string[]} repairs
 * @property {string[]} comments
 *
 * @typedef {object} Cell What the grid shows of one grade.
 * @property {"graded" | "missing" | "ungraded"} status
 * @property {Score} score
 * @property {string | null} verdict
 * @property {GradeFlag[]} flags
 * @property {Line} workLine
 *
 * @typedef {object} Work The rest of one grade.
 * @property {string | null} ungradedReason
 * @property {Score} testsScore
 * @property {{item: string, score: Score, max: number, comments: string[], sourcesChanged: boolean}[]} marks
 * @property {{flag: GradeFlag, from: Score, to: number, reason: string}[]} adjustments
 * @property {string[]} comments
 * @property {string[]} commits A sentence for each that was judged.
 * @property {string | null} commit The one that counts, if there was a choice.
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
 * @typedef {{kind: string, problem: string, test: string | null, students: string[], message: string}} Insight
 */

/** @returns {Student} */
function readStudent(line) {
  const student = readRecord(line);
  const about = readRecord(student.about);
  return { ...student, ...about, cells: student.cells.map(toCell), unmatched: about.unmatched.map(toUnmatchedFile) };
}

function toCell([status, score, verdict, flags, workLine]) {
  return { status, score, verdict, flags, workLine };
}

function toUnmatchedFile([file, reason, suggestions]) {
  return { file, reason, suggestions };
}

/** @returns {Work} */
function readWork(line) {
  const [scoringLine, files, judgementLine] = readRecord(line);
  return { ...readRecord(scoringLine), files: files.map(toFile), judgementLine };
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

/** @returns {Test | undefined} One student's result on one test, without reading the others. */
function readTest(cell, name) {
  const { judgementLine } = readWork(cell.workLine);
  if (judgementLine === null) return undefined;
  const [, , , tests] = readRecord(judgementLine);
  const found = tests.find(([nameLine]) => readRecord(nameLine) === name);
  return found && toTest(found);
}

function toScoreChange([studentId, problemId, from, to]) {
  return { studentId, problemId, from, to };
}

/**
 * @type {{version: string, isolation: string, gradedAt: string, layout: string, maxTotal: number,
 *   assignment: {title: string, rules: string[]} | null,
 *   problems: Problem[], students: Line[], insights: Insight[], similarity: Line, changes: Array[],
 *   warnings: string[]}}
 */
const report = readRecord(recordLines.length - 1);
const problems = report.problems;
const students = report.students.map(readStudent);
const studentsById = new Map(students.map((student) => [student.id, student]));
const scoreChanges = report.changes.map(toScoreChange);

const sharedNames = repeatedIn(students.map((student) => student.name));

/** The indexes of the problems that count. */
const setProblems = [...problems.keys()].filter((index) => problems[index].wasSet);

function repeatedIn(texts) {
  const seen = new Set();
  const repeated = new Set();
  for (const text of texts) (seen.has(text) ? repeated : seen).add(text);
  return repeated;
}

/** Nothing was handed in, and the teacher gave no score either. */
function isBlank(cell) {
  return cell.status === "missing" && cell.flags.length === 0;
}

/** @returns {number | null} */
function indexOfProblem(id) {
  const index = problems.findIndex((problem) => problem.id === id);
  return index < 0 ? null : index;
}
