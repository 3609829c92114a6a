// For each problem, the share of the submissions that passed each test.

/**
 * @typedef {object} PassRate
 * @property {string} name The test's.
 * @property {number} passed
 * @property {number} ran Skipped tests and judge errors do not count.
 * @property {number} percent Rounded down, so that 100 means everyone.
 * @property {string[]} failures Such as "3 WA".
 */

const MOST_HARDEST_NAMED = 20;

function drawPassRates() {
  const views = [];
  for (const [problemIndex, problem] of problems.entries()) {
    const rates = problem.tests.map(passRate);
    if (rates.some(wasRun)) views.push(problemRatesView(problemIndex, rates));
  }
  fill(byId("rates"), views.length > 0 ? views : make("p.quiet", "No test was run."));
}

/**
 * @param {ProblemTest} test
 * @returns {PassRate}
 */
function passRate({ name, studentsByVerdict }) {
  const passed = studentsByVerdict.AC ?? 0;
  const failures = [];
  let ran = passed;
  for (const [verdict, count] of Object.entries(studentsByVerdict)) {
    if (!isFailure(verdict)) continue;
    ran += count;
    failures.push(`${count} ${verdict}`);
  }
  const percent = ran > 0 ? Math.floor((100 * passed) / ran) : 0;
  return { name, passed, ran, percent, failures };
}

function wasRun(rate) {
  return rate.ran > 0;
}

/** The hardest tests, and a small chart that opens into a table of all. */
function problemRatesView(problemIndex, rates) {
  const ratesOfTestsRun = rates.filter(wasRun);
  const summary = make(
    "summary",
    make("b", problems[problemIndex].title),
    make("span.strip", ratesOfTestsRun.map(smallBarView)),
  );
  const table = makeFolded(summary, () => makeTable(rates.map((rate) => passRateRow(problemIndex, rate))));
  return make("div.problem-rates", table, hardestTestsView(problemIndex, ratesOfTestsRun));
}

function smallBarView({ name, percent }) {
  const view = make("span", makeBar("height", `${percent}%`));
  view.title = `${name}: ${percent}%`;
  return view;
}

/** Compares the two fractions exactly. */
function comparePassRates(one, other) {
  return one.passed * other.ran - other.passed * one.ran;
}

function hardestTestsView(problemIndex, rates) {
  const [lowest] = [...rates].sort(comparePassRates);
  if (lowest.passed === lowest.ran) return make("p.hardest.quiet", "Every test was passed by all who ran it.");
  const tied = rates.filter((rate) => comparePassRates(rate, lowest) === 0);
  const isOfAsMany = tied.every((rate) => rate.ran === lowest.ran);
  const share = isOfAsMany ? `${lowest.passed} of ${lowest.ran}` : `${lowest.percent}%`;
  const links = tied.slice(0, MOST_HARDEST_NAMED).map((rate) => makeTestLink(problemIndex, rate.name));
  if (tied.length > links.length) links.push(make("span.quiet", `and ${tied.length - links.length} more, in the table`));
  return make("p.hardest.people", make("span.quiet", `Hardest, passed by ${share}:`), links);
}

function passRateRow(problemIndex, rate) {
  const link = makeTestLink(problemIndex, rate.name);
  const meter = make("span.meter", makeBar("width", `${rate.percent}%`));
  if (!wasRun(rate)) return [link, meter, "not run", "", ""];
  return [link, meter, `${rate.percent}%`, `${rate.passed} of ${rate.ran}`, rate.failures.join(", ")];
}
