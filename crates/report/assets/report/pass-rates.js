// For each problem, the share of the submissions that passed each test.

/**
 * @typedef {object} PassRate
 * @property {string} name The test's.
 * @property {number} passed
 * @property {number} ran Skipped tests and judge errors do not count.
 * @property {number} percent Rounded down, so that 100 means everyone.
 * @property {string[]} failures Such as "3 WA".
 */

function drawPassRates() {
  const views = [];
  for (const problem of problems) {
    const rates = problem.tests.map(passRate);
    if (rates.some(wasRun)) views.push(problemRatesView(problem.title, rates));
  }
  fill(byId("rates"), views.length > 0 ? views : make("p.quiet", "No test was run."));
}

/** @returns {PassRate} */
function passRate([name, studentsByVerdict]) {
  const passed = studentsByVerdict.AC ?? 0;
  const failures = [];
  let ran = passed;
  for (const [verdict, count] of Object.entries(studentsByVerdict)) {
    if (verdict === "AC" || verdict === "SKIPPED" || verdict === "JE") continue;
    ran += count;
    failures.push(`${count} ${verdict}`);
  }
  const percent = ran > 0 ? Math.floor((100 * passed) / ran) : 0;
  return { name, passed, ran, percent, failures };
}

function wasRun(rate) {
  return rate.ran > 0;
}

/** A small chart, which opens into a table. */
function problemRatesView(title, rates) {
  const ratesOfTestsRun = rates.filter(wasRun);
  const summary = make(
    "summary",
    make("b", title),
    make("span.strip", ratesOfTestsRun.map(smallBarView)),
    make("span.quiet", describeHardestTest(ratesOfTestsRun)),
  );
  return makeFolded(summary, () => makeTable(rates.map(passRateRow)));
}

function smallBarView({ name, percent }) {
  const view = make("span", makeBar("height", `${percent}%`));
  view.title = `${name}: ${percent}%`;
  return view;
}

function describeHardestTest(rates) {
  let hardest = rates[0];
  for (const rate of rates) {
    if (rate.percent < hardest.percent) hardest = rate;
  }
  if (hardest.percent === 100) return "every test passed";
  return `hardest: ${hardest.name}, passed by ${hardest.passed} of ${hardest.ran}`;
}

function passRateRow(rate) {
  const meter = make("span.meter", makeBar("width", `${rate.percent}%`));
  if (!wasRun(rate)) return [rate.name, meter, "not run", "", ""];
  return [rate.name, meter, `${rate.percent}%`, `${rate.passed} of ${rate.ran}`, rate.failures.join(", ")];
}
