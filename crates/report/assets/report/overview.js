// The class as a whole: figures, score distribution, findings, changes and pass rates.

const BINS = 10;
const INSIGHT_TAGS = {
  "suspect-test": ["bad", "check the test"],
  "same-mistake": ["part", "same mistake"],
  "identical-sources": ["none", "identical sources"],
};

/** @type {(dimension: "width" | "height", length: string) => HTMLElement} */
function bar(dimension, length) {
  const element = make("i");
  element.style[dimension] = length;
  return element;
}

function drawFigures() {
  const cells = students.flatMap((student) => student.cells);
  const withStatus = (status) => cells.filter((cell) => cell.status === status).length;
  const unmatched = students.reduce((sum, student) => sum + student.unmatched.length, 0);
  const figure = (name, number, needsAction) =>
    make(needsAction && number ? "div.open" : "div", make("dt.quiet", name), make("dd", number.toLocaleString("en")));
  fill(
    byId("figures"),
    figure("students", students.length),
    figure("submissions graded", withStatus("graded")),
    figure("missing", withStatus("missing")),
    figure("ungraded", withStatus("ungraded"), true),
    figure("unmatched", unmatched, true),
    figure("late", students.filter((student) => student.late).length),
  );
  const when = report.gradedAt.slice(0, 16).replace("T", " at ");
  fill(byId("provenance"), `Graded ${when} from ${report.layout} · isolation: ${report.isolation} · judge ${report.version.split("+")[0]}`);
}

/** @param {number} index The problem; -1 for the total. */
function drawDistribution(index) {
  const max = index < 0 ? report.maxTotal : problems[index].max;
  const all = students.map((student) => (index < 0 ? student.total : student.cells[index].score));
  const scores = all.filter((score) => score !== null).sort((a, b) => a - b);
  const bins = Array(BINS).fill(0);
  for (const score of scores) bins[Math.max(0, Math.min(BINS - 1, Math.floor((score * BINS) / (max || 1))))] += 1;
  const tallest = Math.max(1, ...bins);
  const column = (number, bin) => {
    const [from, to] = [bin, bin + 1].map((edge) => points((edge * max) / BINS));
    const item = make("li", number > 0 && String(number), bar("height", `${(number / tallest) * 108}px`), make("small", from));
    const label = `${from} to ${bin < BINS - 1 ? "under " : ""}${to}: ${count(number, "student")}`;
    return withAttributes(item, { title: label, "aria-label": label });
  };
  fill(byId("distribution"), bins.map(column));
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const notes = [
    scores.length > 0 && `Median ${points(median)}, mean ${points(mean)}, out of ${points(max)}.`,
    scores.length < all.length && `Leaves out ${all.length - scores.length} ungraded.`,
  ];
  fill(byId("distribution-note"), notes.filter(Boolean).join(" "));
}

/**
 * Fills a list with its first entries, and a link to the rest.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => Content} content
 */
function fillEntries(list, items, content, most = 100) {
  const showAll = () => {
    fillEntries(list, items, content, Infinity);
    list.children[most].querySelector("button, summary")?.focus();
  };
  const rest = items.length > most && make("li", link(`Show ${items.length - most} more`, showAll));
  fill(list, items.slice(0, most).map((item) => make("li", content(item))), rest);
}

/** @param {Insight} insight */
function insightView({ kind, problem, students: ids, message }) {
  const index = problemIndex(problem);
  const group = ids.map((id) => studentsById.get(id)).filter(Boolean);
  const summary = make("summary", tag(...INSIGHT_TAGS[kind]), make("b", problems[index]?.title ?? problem), " ", message);
  const person = (student) => link(student.name, () => openDetails(student, index < 0 ? null : index, group));
  return disclosure(summary, () => make("div.people", group.map(person)));
}

/** One finding for each reason, since a missing compiler can leave a whole class ungraded. */
function ungradedFindings() {
  /** @type {Map<string, Map<Student, number>>} Each student's first problem with that reason. */
  const byReason = new Map();
  for (const student of students) {
    student.cells.forEach((cell, index) => {
      if (cell.score !== null) return;
      const reason = record(cell.work)[0] ?? "";
      if (!byReason.has(reason)) byReason.set(reason, new Map());
      if (!byReason.get(reason).has(student)) byReason.get(reason).set(student, index);
    });
  }
  const person = ([student, index]) => link(student.name, () => openDetails(student, index));
  return [...byReason].map(([reason, affected]) => () => {
    const line = (who) => [tag("open", "ungraded"), who, " ", reason];
    if (affected.size === 1) return line([...affected].map((entry) => [person(entry), ` on ${problems[entry[1]].title}:`]));
    const summary = make("summary", line(make("b", count(affected.size, "student"))));
    return disclosure(summary, () => make("div.people", [...affected].map(person)));
  });
}

/** What stands between the teacher and a finished gradebook comes first. */
function drawFindings() {
  /** @type {(() => Content)[]} */
  const findings = ungradedFindings();
  for (const student of students) {
    for (const stray of student.unmatched) {
      findings.push(() => [tag("open", "unmatched"), link(student.name, () => openDetails(student, null)), " ", unmatchedText(stray)]);
    }
  }
  for (const insight of report.insights) findings.push(() => insightView(insight));
  if (!findings.length) findings.push(() => make("span.quiet", "Everything handed in was graded, and nothing stands out."));
  fillEntries(byId("findings"), findings, (finding) => finding());
}

function drawChanges() {
  byId("changes").hidden = !report.changes.length;
  fillEntries(byId("changes").querySelector("ul"), report.changes, ([id, name, problem, from, to]) => {
    const [student, index] = [studentsById.get(id), problemIndex(problem)];
    const who = student && index >= 0 ? link(name, () => openDetails(student, index)) : name;
    return [who, ` ${problems[index]?.title ?? problem}: ${points(from)} → `, make("b", points(to))];
  });
}

/** @param {Problem} problem */
function passRatesView({ title, tests }) {
  const rates = tests.map(([name, { AC: passed = 0, SKIPPED, JE, ...failures }]) => {
    const ran = Object.values(failures).reduce((sum, number) => sum + number, passed);
    return { name, passed, ran, failures, percent: ran ? Math.floor((100 * passed) / ran) : 0 };
  });
  const tried = rates.filter((rate) => rate.ran);
  if (!tried.length) return null;
  const hardest = tried.reduce((worst, rate) => (rate.percent < worst.percent ? rate : worst));
  const strip = tried.map(({ name, percent }) => withAttributes(make("span", bar("height", `${percent}%`)), { title: `${name}: ${percent}%` }));
  const remark = hardest.percent === 100 ? "every test passed" : `hardest: ${hardest.name}, passed by ${hardest.passed} of ${hardest.ran}`;
  const row = ({ name, passed, ran, failures, percent }) => [
    name,
    make("span.meter", bar("width", `${percent}%`)),
    ran ? `${percent}%` : "not run",
    ran > 0 && `${passed} of ${ran}`,
    Object.entries(failures).map(([verdict, number]) => `${number} ${verdict}`).join(", "),
  ];
  const summary = make("summary", make("b", title), make("span.strip", strip), make("span.quiet", remark));
  return disclosure(summary, () => plainTable(rates.map(row)));
}

function startOverview() {
  const choices = [new Option("Total", "-1"), attempted.map((index) => new Option(problems[index].title, String(index)))];
  fill(byId("distribution-of"), choices).onchange = (event) => drawDistribution(Number(event.target.value));
  const seen = new Set(students.flatMap((student) => student.cells.map((cell) => cell.score !== null && cell.verdict)));
  const key = Object.entries(VERDICT_WORDS).filter(([verdict]) => seen.has(verdict));
  fill(byId("verdicts"), key.map(([verdict, words], index) => [index > 0 && " · ", make("b", verdict), ` ${words}`]));
  const rates = problems.map(passRatesView).filter(Boolean);
  fill(byId("rates"), rates.length ? rates : make("p.quiet", "No test was run."));
  drawFigures();
  drawDistribution(-1);
  drawFindings();
  drawChanges();
}
