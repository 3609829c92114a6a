// The two lists for the teacher to read: "Worth a look", and the scores that a regrade changed.

/** @typedef {() => Content} Entry Makes an entry of a list. It is called only if the entry is shown. */

const ENTRIES_SHOWN_AT_FIRST = 100;
const INSIGHT_TAGS = {
  "right-output-wrong-exit": { tone: "part", text: "wrong exit" },
  "suspect-test": { tone: "bad", text: "check the test" },
  "same-mistake": { tone: "part", text: "same mistake" },
  "identical-sources": { tone: "none", text: "identical sources" },
};

/** What stands between the teacher and a finished gradebook comes first. */
function drawFindings() {
  const entries = [];
  for (const [reason, firstProblemOf] of ungradedByReason()) {
    entries.push(() => ungradedView(reason, firstProblemOf));
  }
  for (const student of students) {
    for (const file of student.unmatched) entries.push(() => unmatchedView(student, file));
  }
  for (const insight of report.insights) entries.push(() => insightView(insight));

  if (entries.length > 0) {
    fillList(byId("findings"), entries);
  } else {
    const allIsWell = make("span.quiet", "Everything handed in was graded, and nothing stands out.");
    fill(byId("findings"), make("li", allIsWell));
  }
}

/**
 * A missing compiler can leave a whole class ungraded, so each reason is listed once.
 * @returns {Map<string, Map<Student, number>>} For each reason, its students and the first problem of each.
 */
function ungradedByReason() {
  const byReason = new Map();
  for (const student of students) {
    for (const [problemIndex, cell] of student.cells.entries()) {
      if (cell.score !== null) continue;
      const reason = readWork(cell.workLine).ungradedReason ?? "";
      if (!byReason.has(reason)) byReason.set(reason, new Map());
      const firstProblemOf = byReason.get(reason);
      if (!firstProblemOf.has(student)) firstProblemOf.set(student, problemIndex);
    }
  }
  return byReason;
}

function ungradedView(reason, firstProblemOf) {
  const tag = makeTag("open", "ungraded");
  const affected = [...firstProblemOf];
  if (affected.length === 1) {
    const [student, problemIndex] = affected[0];
    return [tag, makeStudentLink(student, problemIndex), ` on ${problems[problemIndex].title}: ${reason}`];
  }
  const summary = make("summary", tag, make("b", formatCount(affected.length, "student")), " ", reason);
  return makeFolded(summary, () => {
    const links = affected.map(([student, problemIndex]) => makeStudentLink(student, problemIndex));
    return make("div.people", links);
  });
}

function unmatchedView(student, file) {
  return [makeTag("open", "unmatched"), makeStudentLink(student, null), " ", describeUnmatchedFile(file)];
}

/** @param {Insight} insight */
function insightView(insight) {
  const { tone, text } = INSIGHT_TAGS[insight.kind];
  const title = make("b", titleOfProblem(insight.problem));
  const summary = make("summary", makeTag(tone, text), title, " ", insight.message);
  return makeFolded(summary, () => studentsOfInsightView(insight));
}

function studentsOfInsightView(insight) {
  const problemIndex = indexOfProblem(insight.problem);
  const group = [];
  for (const id of insight.students) {
    if (studentsById.has(id)) group.push(studentsById.get(id));
  }
  const links = group.map((student) => makeStudentLink(student, problemIndex, group));
  return make("div.people", links);
}

function drawChanges() {
  const entries = [];
  for (const change of scoreChanges) entries.push(() => changeView(change));
  byId("changes").hidden = entries.length === 0;
  fillList(byId("changes").querySelector("ul"), entries);
}

function changeView({ studentId, name, problemId, from, to }) {
  const student = studentsById.get(studentId);
  const problemIndex = indexOfProblem(problemId);
  const who = student && problemIndex !== null ? makeStudentLink(student, problemIndex) : name;
  return [who, ` ${titleOfProblem(problemId)}: ${formatScore(from)} → `, make("b", formatScore(to))];
}

/**
 * Shows the first entries, and a link to the rest.
 * @param {Entry[]} entries
 */
function fillList(list, entries) {
  fill(list, entries.slice(0, ENTRIES_SHOWN_AT_FIRST).map(listItem));
  const hidden = entries.length - ENTRIES_SHOWN_AT_FIRST;
  if (hidden > 0) {
    const link = makeLink(`Show ${hidden} more`, () => showWholeList(list, entries));
    list.append(make("li", link));
  }
}

function showWholeList(list, entries) {
  fill(list, entries.map(listItem));
  // The link that had the focus is gone.
  list.children[ENTRIES_SHOWN_AT_FIRST].querySelector("button, summary")?.focus();
}

function listItem(makeEntry) {
  return make("li", makeEntry());
}
