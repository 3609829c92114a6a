// The figures about the whole class: the counts at the top, the score distribution, and the key to the verdicts.

const DISTRIBUTION_BINS = 10;
const TALLEST_BAR_PX = 108;
/** In the distribution's menu, where every other value is a problem's index. */
const TOTAL_CHOICE = -1;

function drawHeading() {
  if (report.assignment) {
    document.title = `${report.assignment.title} · Class report`;
    fill(byId("title"), report.assignment.title);
    fill(byId("rules"), report.assignment.rules.join(" · "));
  }
  const dateAndMinute = report.gradedAt.slice(0, "2026-03-14T23:59".length).replace("T", " at ");
  const [release] = report.version.split("+");
  fill(
    byId("provenance"),
    `Graded ${dateAndMinute} from ${report.layout} · isolation: ${report.isolation} · judge ${release}`,
  );
}

function drawCounts() {
  const counts = { graded: 0, missing: 0, ungraded: 0, unmatched: 0, late: 0 };
  for (const student of students) {
    for (const index of setProblems) counts[student.cells[index].status] += 1;
    counts.unmatched += student.unmatched.length;
    if (student.late) counts.late += 1;
  }
  fill(
    byId("figures"),
    countView("students", students.length),
    countView("submissions graded", counts.graded),
    countView("missing", counts.missing),
    urgentCountView("ungraded", counts.ungraded),
    urgentCountView("unmatched", counts.unmatched),
    countView("late", counts.late),
  );
}

function countView(label, number) {
  return make("div", make("dt.quiet", label), make("dd", number.toLocaleString("en")));
}

/** Stands out unless it is zero, since the teacher has to act on it. */
function urgentCountView(label, number) {
  const view = countView(label, number);
  if (number > 0) view.className = "open";
  return view;
}

/** Explains the verdicts that the grid shows. */
function drawVerdictKey() {
  const shown = new Set();
  for (const student of students) {
    for (const cell of student.cells) shown.add(cell.verdict);
  }
  const content = [];
  for (const [verdict, words] of Object.entries(VERDICT_WORDS)) {
    if (!shown.has(verdict)) continue;
    if (content.length > 0) content.push(" · ");
    content.push(make("b", verdict), ` ${words}`);
  }
  fill(byId("verdicts"), content);
}

function startDistribution() {
  const menu = byId("distribution-of");
  menu.append(new Option("Total", TOTAL_CHOICE));
  for (const index of setProblems) menu.append(new Option(problems[index].title, index));
  menu.onchange = () => drawDistribution(Number(menu.value));
  drawDistribution(TOTAL_CHOICE);
}

function drawDistribution(choice) {
  const max = choice === TOTAL_CHOICE ? report.maxTotal : problems[choice].max;
  const scores = [];
  for (const student of students) {
    const score = choice === TOTAL_CHOICE ? student.total : student.cells[choice].score;
    if (score !== null) scores.push(score);
  }
  scores.sort((one, other) => one - other);
  fill(byId("distribution"), binViews(countByBin(scores, max), max));
  fill(byId("distribution-note"), describeScores(scores, max));
}

/** Full marks, and anything that an override gave above them, go in the last bin. */
function countByBin(scores, max) {
  const range = max > 0 ? max : 1;
  const counts = Array(DISTRIBUTION_BINS).fill(0);
  for (const score of scores) {
    const bin = Math.floor((score * DISTRIBUTION_BINS) / range);
    counts[clamp(bin, 0, DISTRIBUTION_BINS - 1)] += 1;
  }
  return counts;
}

function binViews(counts, max) {
  const largestCount = Math.max(1, ...counts);
  const views = [];
  for (const [bin, count] of counts.entries()) {
    const from = formatScore((bin * max) / DISTRIBUTION_BINS);
    const to = formatScore(((bin + 1) * max) / DISTRIBUTION_BINS);
    const range = bin === DISTRIBUTION_BINS - 1 ? `${from} to ${to}` : `${from} to under ${to}`;
    const bar = makeBar("height", `${(count / largestCount) * TALLEST_BAR_PX}px`);
    const view = make("li", count > 0 ? String(count) : "", bar, make("small", from));
    view.title = `${range}: ${formatCount(count, "student")}`;
    view.setAttribute("aria-label", view.title);
    views.push(view);
  }
  return views;
}

function describeScores(sortedScores, max) {
  const sentences = [];
  if (sortedScores.length > 0) {
    const median = formatScore(medianOf(sortedScores));
    const mean = formatScore(sumOf(sortedScores) / sortedScores.length);
    sentences.push(`Median ${median}, mean ${mean}, out of ${formatScore(max)}.`);
  }
  const ungraded = students.length - sortedScores.length;
  if (ungraded > 0) sentences.push(`Leaves out ${ungraded} ungraded.`);
  return sentences.join(" ");
}

function medianOf(sortedNumbers) {
  const middle = (sortedNumbers.length - 1) / 2;
  return (sortedNumbers[Math.floor(middle)] + sortedNumbers[Math.ceil(middle)]) / 2;
}

function sumOf(numbers) {
  let sum = 0;
  for (const number of numbers) sum += number;
  return sum;
}
