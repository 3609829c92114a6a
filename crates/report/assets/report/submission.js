// Shows one student's work on one problem.

/** Later and longer files start folded, since colouring them takes time. */
const MOST_UNFOLDED_FILES = 5;
const SHORTEST_FOLDED_FILE = 40_000;

/** @param {string | null} [testName] The test to open at. Without one, it is the first that failed. */
function submissionView(student, problemIndex, testName) {
  const problem = problems[problemIndex];
  const cell = student.cells[problemIndex];
  const work = readWork(cell.workLine);
  const judgement = work.judgementLine === null ? null : readJudgement(work.judgementLine);
  const content = [timingNotice(student), scoringView(work, problem)];
  if (cell.status === "missing") {
    content.push(makeNotice("none", "Missing", "Nothing was handed in for this problem."));
    content.push(student.unmatched.map(unmatchedNotice));
  }
  const files = work.files.map(fileView);
  if (!judgement) return [content, repairsView([...new Set(student.repairs)]), files];

  if (judgement.message && work.testsScore !== null) content.push(makeNotice("bad", "Not tested", judgement.message));
  const commit = work.commit ? ` --commit ${work.commit}` : "";
  const run = { problem, command: `${problem.command} --student=${student.submitter}${commit}` };
  const repairs = new Set([...student.repairs, ...judgement.repairs]);
  return [content, resultsView(judgement, run, testName), repairsView([...repairs]), files, conditionsView(judgement)];
}

function timingNotice(student) {
  if (student.timing.length === 0) return null;
  return make(`p.notice.timing.${student.late ? "part" : "none"}`, student.timing.join("\n"));
}

/**
 * How the score came about, or why there is none.
 * @param {Work} work
 */
function scoringView(work, problem) {
  const content = [];
  if (work.ungradedReason) content.push(makeNotice("open", "Ungraded", work.ungradedReason));
  if (work.commits.length > 0) content.push(make("p.notice.none", work.commits.join("\n")));
  if (work.marks.length > 0) content.push(marksView(work, problem));
  return [content, work.adjustments.map(adjustmentNotice), work.comments.map(commentNotice)];
}

function marksView({ marks, testsScore }, problem) {
  const rows = [];
  const maxOfTests = problem.max - sumOf(marks.map((mark) => mark.max));
  if (testsScore !== null) rows.push(["Tests", formatScoreOutOf(testsScore, maxOfTests), ""]);
  for (const { item, score, max, comments, sourcesChanged } of marks) {
    const remarks = [sourcesChanged && makeFlagTag("changed"), comments.map((comment) => make("p.message", comment))];
    rows.push([item, score === null ? "not marked" : formatScoreOutOf(score, max), remarks]);
  }
  const table = makeTable(rows);
  table.classList.add("marks");
  return table;
}

function unmatchedNotice(unmatchedFile) {
  return makeNotice("open", "Unmatched", describeUnmatchedFile(unmatchedFile));
}

function commentNotice(comment) {
  return makeNotice("none", "Comment", comment);
}

function adjustmentNotice(adjustment) {
  const { tone, title } = FLAG_LOOKS[adjustment.flag];
  return makeNotice(tone, title, describeAdjustment(adjustment));
}

function describeAdjustment({ from, to, reason }) {
  return `${formatScore(from)} → ${formatScore(to)}: ${reason}`;
}

/**
 * @param {Judgement} judgement
 * @param {Run} run
 */
function resultsView({ compiler, tests, groups }, run, testName) {
  const content = [];
  if (compiler) content.push(make("h3", "Compiler messages"), make("pre", compiler));
  if (tests.some((test) => test.verdict !== "SKIPPED")) content.push(testsView(tests, run, testName));
  if (groups.length > 1) content.push(make("h3", "Groups"), makeTable(groups.map(groupRow)));
  return content;
}

function groupRow(group) {
  const needs = group.blocked_by ? `needs ${group.blocked_by}` : "";
  return [group.name, formatScoreOutOf(group.score, group.max_score), needs];
}

/** @param {string[]} repairs */
function repairsView(repairs) {
  if (repairs.length === 0) return null;
  const items = repairs.map((repair) => make("li", repair));
  return [make("h3", "Repairs"), make("ul", items)];
}

function fileView({ path, sourceLine }, position) {
  const source = readSource(sourceLine);
  const heading = make("h3", path);
  if (position < MOST_UNFOLDED_FILES && source.text.length < SHORTEST_FOLDED_FILE) {
    return [heading, sourceView(path, source)];
  }
  return [heading, makeFolded(make("summary", "Show this file"), () => sourceView(path, source))];
}

function sourceView(path, { text, cut }) {
  if (text === "") return make("p.quiet", cut ? "This file is not text." : "This file is empty.");
  const listing = makeSourceListing(path, text);
  return cut ? [listing, make("p.quiet", "Only the start of this file is shown.")] : listing;
}

/** @param {Judgement} judgement */
function conditionsView({ conditions, sourceHash }) {
  const { toolchain, limits, isolation, testsHash } = conditions;
  const rows = [];
  if (toolchain) rows.push(["Toolchain", toolchain]);
  rows.push(["Limits", describeLimits(limits)]);
  rows.push(["Isolation", isolation]);
  rows.push(["Source hash", sourceHash]);
  if (testsHash) rows.push(["Tests hash", testsHash]);
  return [make("h3", "How it was judged"), makeTable(rows)];
}

function describeLimits(limits) {
  const memory = formatSize(limits.memory_bytes);
  const output = formatSize(limits.output_bytes);
  return `${limits.time_ms} ms of CPU time, ${memory} of memory, ${output} of output`;
}
