//! Node's output arrives whole, however the program ends.

use super::TeacherAccount;
use crate::support::have;

const LINES: u32 = 200_000;

/// Each prints the numbers below `count`, and then leaves at once.
const PROGRAMS: [(&str, &str); 4] = [
    (
        "log.js",
        "for (let i = 0; i < count; i++) console.log(i); process.exit(0);",
    ),
    (
        "write.cjs",
        "process.stdout.write([...Array(count).keys()].join('\\n')); process.exit();",
    ),
    (
        "module.mjs",
        "import { stdout, exit } from 'node:process';
         for (let i = 0; i < count; i++) stdout.write(`${i}\\n`);
         exit(0);",
    ),
    // Using `console` must not leave the descriptor in a state that cuts this write short.
    (
        "mixed.js",
        "console.log(0);
         require('fs').writeSync(1, [...Array(count).keys()].slice(1).join('\\n'));
         process.exit(0);",
    ),
];

#[test]
fn all_that_node_prints_just_before_it_exits_is_judged() {
    if !have("node") {
        return;
    }
    let account = TeacherAccount::unprivileged();
    let answer: String = (0..LINES).map(|number| format!("{number}\n")).collect();
    for (file, code) in PROGRAMS {
        let source = format!("const count = {LINES};\n{code}\n");
        account.write(&format!("opt/course/{file}"), source);
        account.set_tests(&[file]);
        account.write("opt/course/problems/try/tests/0.out", &answer);

        for level in account.levels() {
            account.assert_tests_got(&account.submit(file, level), "AC", &[file]);
        }
    }
}
