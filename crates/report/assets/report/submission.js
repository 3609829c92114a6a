// Shows one student's work on one problem.

/** Later and longer files start folded, since colouring them takes time. */
const MOST_UNFOLDED_FILES = 5;
const SHORTEST_FOLDED_FILE = 40_000;

const ADJUSTMENT_LOOKS = {
  late: { tone: "part", tag: "late penalty", title: "Late penalty" },
  override: { tone: "open", tag: "overridden", title: "Overridden" },
};

/**
 * @param {Student} student
 * @param {Cell} cell
 */
function submissionView(student, cell) {
  const work = readWork(cell.workLine);
  const judgement = work.judgementLine === null ? null : readJudgement(work.judgementLine);
  const content = [statusNotices(student, cell, work, judgement), work.adjustments.map(adjustmentNotice)];
  const files = work.files.map(fileView);
  if (judgement) {
    const repairs = new Set([...student.repairs, ...judgement.repairs]);
    content.push(resultsView(judgement), repairsView([...repairs]), files, conditionsView(judgement));
  } else {
    content.push(repairsView([...new Set(student.repairs)]), files);
  }
  return content;
}

/** Why the work is ungraded, untested or missing, if it is. */
function statusNotices(student, cell, work, judgement) {
  const notices = [];
  const message = judgement?.message;
  if (cell.score === null) {
    notices.push(makeNotice("open", "Ungraded", work.ungradedReason ?? message));
  } else if (message) {
    notices.push(makeNotice("bad", "Not tested", message));
  }
  if (cell.status === "missing") {
    notices.push(makeNotice("none", "Missing", "Nothing was handed in for this problem."));
    notices.push(student.unmatched.map(unmatchedNotice));
  }
  return notices;
}

function unmatchedNotice(unmatchedFile) {
  return makeNotice("open", "Unmatched", describeUnmatchedFile(unmatchedFile));
}

function adjustmentNotice({ kind, from, to, reason }) {
  const { tone, title } = ADJUSTMENT_LOOKS[kind];
  return makeNotice(tone, title, `${formatScore(from)} → ${formatScore(to)}: ${reason}`);
}

/** @param {AdjustmentKind} kind */
function adjustmentTag(kind) {
  const { tone, tag } = ADJUSTMENT_LOOKS[kind];
  return makeTag(tone, tag);
}

/** @param {Judgement} judgement */
function resultsView({ compiler, tests, groups }) {
  const content = [];
  if (compiler) content.push(make("h3", "Compiler messages"), make("pre", compiler));
  if (tests.some((test) => test.verdict !== "SKIPPED")) content.push(testsView(tests));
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
