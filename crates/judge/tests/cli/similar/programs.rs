//! Makes up programs from a seed, in each language, and disguises them as a copier would.

use fastrand::Rng;

const FUNCTIONS: usize = 4;
const STATEMENTS: usize = 7;
const VARIABLES: usize = 4;

/// `@` stands for a name or a value.
pub struct Syntax {
    pub extension: &'static str,
    comment: &'static str,
    sigil: &'static str,
    /// What opens a function, an assignment and a branch, what closes a block, and a call that prints.
    forms: [&'static str; 5],
}

const fn syntax(
    extension: &'static str,
    comment: &'static str,
    forms: [&'static str; 5],
) -> Syntax {
    let sigil = "";
    Syntax {
        extension,
        comment,
        sigil,
        forms,
    }
}

pub const PYTHON: Syntax = syntax("py", "#", ["def @(@):", "@ = @", "if @:", "", "print(@)"]);
pub const SYNTAXES: [Syntax; 17] = [
    PYTHON,
    syntax(
        "c",
        "//",
        ["void @(int @) {", "@ = @;", "if (@) {", "}", "show(@);"],
    ),
    syntax(
        "cpp",
        "//",
        [
            "void @(long @) {",
            "@ = @;",
            "if (@) {",
            "}",
            "std::cout << @;",
        ],
    ),
    syntax(
        "java",
        "//",
        [
            "static void @(int @) {",
            "@ = @;",
            "if (@) {",
            "}",
            "System.out.println(@);",
        ],
    ),
    syntax(
        "cs",
        "//",
        [
            "static void @(int @)\n{",
            "@ = @;",
            "if (@) {",
            "}",
            "Console.Write(@);",
        ],
    ),
    syntax(
        "rs",
        "//",
        ["fn @(@: i64) {", "let @ = @;", "if @ {", "}", "dbg!(@);"],
    ),
    syntax(
        "js",
        "//",
        [
            "function @(@) {",
            "@ = @",
            "if (@) {",
            "}",
            "console.log(@)",
        ],
    ),
    syntax(
        "ts",
        "//",
        [
            "function @(@: number): void {",
            "@ = @;",
            "if (@) {",
            "}",
            "console.log(@);",
        ],
    ),
    syntax(
        "go",
        "//",
        ["func @(@ int) {", "@ = @", "if @ {", "}", "fmt.Println(@)"],
    ),
    syntax(
        "kt",
        "//",
        ["fun @(@: Int) {", "@ = @", "if (@) {", "}", "println(@)"],
    ),
    syntax(
        "hs",
        "--",
        ["@ @ = do", "let @ = @", "when (@) $ do", "", "print (@)"],
    ),
    syntax("rb", "#", ["def @(@)", "@ = @", "if @", "end", "puts @"]),
    syntax(
        "r",
        "#",
        ["@ <- function(@) {", "@ <- @", "if (@) {", "}", "cat(@)"],
    ),
    syntax(
        "sh",
        "#",
        [
            "@() { read @",
            "@=$((@))",
            "if ((@)); then",
            "fi",
            "echo $((@))",
        ],
    ),
    syntax(
        "pas",
        "//",
        [
            "procedure @(@: integer); begin",
            "@ := @;",
            "if @ then begin",
            "end;",
            "WriteLn(@);",
        ],
    ),
    syntax(
        "sql",
        "--",
        [
            "CREATE TABLE @(@ INT);",
            "UPDATE t SET @ = @;",
            "DELETE FROM t WHERE @;",
            "",
            "SELECT @;",
        ],
    ),
    Syntax {
        sigil: "$",
        ..syntax(
            "php",
            "//",
            ["function @(@) {", "@ = @;", "if (@) {", "}", "echo @;"],
        )
    },
];

struct Writer<'a> {
    syntax: &'a Syntax,
    logic: Rng,
    names: Vec<String>,
}

impl Syntax {
    pub fn original(&self, seed: u64) -> String {
        let functions = self.functions(seed, "own");
        self.join(&functions.concat())
    }

    /// With other names, comments, another layout and order, and statements put in and swapped.
    pub fn disguised(&self, seed: u64, copier: u64) -> String {
        let mut random = Rng::with_seed(copier);
        let mut functions = self.functions(seed, &format!("copy{copier}"));
        for lines in &mut functions {
            lines.swap(1, 2);
            let padding = fill(
                self.forms[1],
                &[&format!("{}spare{copier}", self.sigil), "0"],
            );
            lines.insert(random.usize(1..4), format!("  {padding}"));
            lines.insert(1, format!("\n  {} step {}", self.comment, random.u8(..)));
        }
        functions[0].insert(
            2,
            format!("  {}", fill(self.forms[4], &[&copier.to_string()])),
        );
        random.shuffle(&mut functions);
        self.join(&functions.concat())
            .replace("  ", "\t")
            .replace(" + ", "+")
    }

    fn functions(&self, seed: u64, prefix: &str) -> Vec<Vec<String>> {
        let name = |number| format!("{}{prefix}x{seed}x{number}", self.sigil);
        let mut writer = Writer {
            syntax: self,
            logic: Rng::with_seed(seed),
            names: (0..VARIABLES).map(name).collect(),
        };
        (0..FUNCTIONS)
            .map(|number| writer.function(&format!("{prefix}f{number}")))
            .collect()
    }

    fn join(&self, lines: &[String]) -> String {
        let opening = if self.extension == "php" {
            "<?php\n"
        } else {
            ""
        };
        format!("{opening}{}\n", lines.join("\n"))
    }
}

impl Writer<'_> {
    fn function(&mut self, name: &str) -> Vec<String> {
        let [head, assignment, branch, end, print] = self.syntax.forms;
        let mut lines = vec![fill(head, &[name, &self.names[0]])];
        for number in 0..STATEMENTS {
            let step = fill(assignment, &[&self.name(), &self.expression()]);
            if number < 3 || self.logic.bool() {
                lines.push(format!("  {step}"));
                continue;
            }
            let condition = format!("{} < {}", self.expression(), self.name());
            lines.push(format!(
                "  {}\n    {step}\n  {end}",
                fill(branch, &[&condition])
            ));
        }
        lines.push(format!("  {}\n{end}", fill(print, &[&self.expression()])));
        lines
    }

    fn expression(&mut self) -> String {
        let mut expression = self.name();
        for _ in 0..self.logic.usize(1..4) {
            let operator = self.logic.choice(["+", "-", "*", "/", "%"]).unwrap();
            let operand = match self.logic.u8(..4) {
                0 => self.logic.u16(..500).to_string(),
                _ => self.name(),
            };
            expression += &format!(" {operator} {operand}");
        }
        expression
    }

    fn name(&mut self) -> String {
        self.names[self.logic.usize(..VARIABLES)].clone()
    }
}

fn fill(form: &str, values: &[&str]) -> String {
    values
        .iter()
        .fold(form.to_owned(), |text, value| text.replacen('@', value, 1))
}
