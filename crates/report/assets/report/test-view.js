// The view of one test: its input, and who failed it in which way.

/** The messages of other verdicts hold measurements, which differ from run to run. */
const VERDICTS_GROUPED_BY_MESSAGE = ["WA", "PARTIAL", "RE"];

/** @returns {View} */
function testView(problemIndex, testIndex) {
  const { tests } = problems[problemIndex];
  return {
    draw: () => drawTest(problemIndex, tests[testIndex]),
    neighbour: (step) => (tests[testIndex + step] ? testView(problemIndex, testIndex + step) : null),
  };
}

function makeTestLink(problemIndex, name, text = name) {
  const testIndex = problems[problemIndex].tests.findIndex((test) => test.name === name);
  return makeLink(text, () => openView(testView(problemIndex, testIndex)));
}

/** @param {ProblemTest} test */
function drawTest(problemIndex, test) {
  const { passed, ran } = passRate(test);
  const groups = failuresOf(problemIndex, test.name);
  const everyone = groups.flatMap((group) => group.students);
  const body = [];
  for (const { verdict, message, students } of groups) {
    const links = students.map((student) => {
      return makeStudentLink({ student, problemIndex, testName: test.name, group: everyone });
    });
    const heading = make(
      "h3",
      make("span.verdict.bad", VERDICT_WORDS[verdict]),
      ` · ${formatCount(students.length, "student")}`,
    );
    body.push(heading, message && make("p.message", message), make("div.people", links));
  }
  if (groups.length === 0) body.push(makeNotice("good", "Nobody failed it.", ""));
  const notRun = (test.studentsByVerdict.SKIPPED ?? 0) + (test.studentsByVerdict.JE ?? 0);
  const lead = [
    make("b", `Passed by ${passed} of ${ran}`),
    notRun > 0 ? make("span.quiet", `not run for ${notRun} more`) : null,
  ];
  return { title: `${test.name} · ${problems[problemIndex].title}`, lead, body: [body, inputView(test)] };
}

/** @returns {{verdict: string, message: string, students: Student[]}[]} The commonest way of failing comes first. */
function failuresOf(problemIndex, testName) {
  const groups = new Map();
  for (const student of students) {
    const result = readTest(student.cells[problemIndex], testName);
    if (!result || !isFailure(result.verdict)) continue;
    const { verdict } = result;
    const message = VERDICTS_GROUPED_BY_MESSAGE.includes(verdict) ? result.message : "";
    const key = `${verdict} ${message}`;
    if (!groups.has(key)) groups.set(key, { verdict, message, students: [] });
    groups.get(key).students.push(student);
  }
  return [...groups.values()].sort((one, other) => other.students.length - one.students.length);
}
