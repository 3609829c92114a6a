// Shows a submission's tests. A failed one opens onto its evidence.

const TEST_HEADINGS = ["Test", "Verdict", "CPU time", "Memory", "Message"];
/** More passed tests than this in a row are in the way, so they start folded into one. */
const MOST_UNFOLDED_PASSES = 3;
/** Any other verdict gets a cross. */
const VERDICT_SIGNS = { AC: "✓", SKIPPED: "–", JE: "?" };

/**
 * The chosen test, or else the first failure, starts with its evidence open.
 * @param {Test[]} tests
 * @param {Run} run
 */
function testsView(tests, run, chosenName) {
  const passed = tests.filter((test) => test.verdict === "AC");
  const failed = tests.filter((test) => isFailure(test.verdict));
  const chosen = failed.find((test) => test.name === chosenName);
  const headings = TEST_HEADINGS.map((heading) => make("span", heading));
  const content = [
    make("h3", "Tests ", make("span.quiet", `${passed.length} of ${tests.length} passed`)),
    make("div.test-row.headings.quiet", headings),
  ];
  for (const group of groupOrdinaryPasses(tests)) {
    if (group.length > MOST_UNFOLDED_PASSES) {
      content.push(foldedPassesView(group));
    } else if (group[0] === (chosen ?? failed[0])) {
      const details = makeUnfolded(make("summary.test-row", testColumns(group[0])), evidenceView(group[0], run));
      content.push(make(chosen ? "div.test.chosen" : "div.test", details));
    } else {
      content.push(group.map((test) => (isFailure(test.verdict) ? foldedFailureView(test, run) : plainTestView(test))));
    }
  }
  return content;
}

/** Ordinary passes that follow each other make one group. Any other test is a group of its own. */
function groupOrdinaryPasses(tests) {
  const groups = [];
  for (const test of tests) {
    const lastGroup = groups.at(-1);
    if (lastGroup && isOrdinaryPass(lastGroup[0]) && isOrdinaryPass(test)) {
      lastGroup.push(test);
    } else {
      groups.push([test]);
    }
  }
  return groups;
}

function isOrdinaryPass(test) {
  return test.verdict === "AC" && !test.repeatedBecause;
}

function foldedPassesView(tests) {
  const mostCpuMs = Math.max(...tests.map((test) => test.cpuMs));
  const mostMemory = Math.max(...tests.map((test) => test.memoryBytes));
  const summary = make(
    "summary.test-row",
    make("span", formatCount(tests.length, "test")),
    make("span.verdict.good", "✓ AC"),
    make("span", `≤ ${mostCpuMs} ms`),
    make("span", `≤ ${formatSize(mostMemory)}`),
    make("span.quiet", `${tests[0].name} to ${tests.at(-1).name}`),
  );
  const details = makeFolded(summary, () => tests.map(plainTestView));
  return make("div.test", details);
}

function plainTestView(test) {
  return make("div.test", make("div.test-row", testColumns(test)));
}

function foldedFailureView(test, run) {
  const details = makeFolded(make("summary.test-row", testColumns(test)), () => evidenceView(test, run));
  return make("div.test", details);
}

/** One element for each of TEST_HEADINGS. */
function testColumns(test) {
  const sign = VERDICT_SIGNS[test.verdict] ?? "✗";
  const verdict = make(`span.verdict.${verdictTone(test.verdict)}`, `${sign} ${test.verdict}`);
  verdict.title = VERDICT_WORDS[test.verdict];

  const time = make("span");
  const memory = make("span");
  time.title = `${test.wallMs} ms by the clock`;
  if (test.verdict !== "SKIPPED") {
    time.append(`${test.cpuMs} ms`);
    memory.append(formatSize(test.memoryBytes));
  }

  const message = make("span.message", test.message);
  if (test.hint) message.append(make("p.quiet", `Hint: ${test.hint}`));
  if (test.repeatedBecause) message.append(make("p.quiet", `Repeated alone, because ${test.repeatedBecause}.`));
  return [make("span", test.name), verdict, time, memory, message];
}
