//! Generated projects get from us what they get from their plain toolchain.

use std::collections::BTreeMap;
use std::fs::File;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::{Course, have, student};

/// Names that a judge might take for something else.
const FOLDERS: [&str; 10] = [
    "lib", "tests", "test", "vendor", "target", "bin", "obj", "examples", "util", "contest",
];
const MODULES: [&str; 8] = [
    "adder",
    "latest",
    "test_data",
    "solution",
    "index",
    "setup",
    "config",
    "expect",
];
const MAINS: [&str; 4] = ["main", "app", "homework", "run"];
const TOPS: [&str; 3] = ["", "project/", "week 1/src/"];

/// A program that reads two numbers, and passes them down a chain of modules to be added.
#[derive(Clone, Debug)]
struct Layout {
    top: &'static str,
    main: &'static str,
    modules: Vec<Module>,
    /// The last module adds a number that it reads from a file.
    reads_data: bool,
    fault: Fault,
}

#[derive(Clone, Debug)]
struct Module {
    folder: &'static str,
    name: &'static str,
    has_demonstration: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    WrongSum,
    MissingModule,
}

/// A layout's files, and the shell command that builds and runs them from their top folder.
struct Project {
    files: BTreeMap<String, String>,
    command: String,
}

fn layouts() -> impl Strategy<Value = Layout> {
    let modules = subsequence(&MODULES[..], 1..4)
        .prop_shuffle()
        .prop_flat_map(|names| {
            let module = |name| {
                (select(&FOLDERS[..]), any::<bool>()).prop_map(
                    move |(folder, has_demonstration)| Module {
                        folder,
                        name,
                        has_demonstration,
                    },
                )
            };
            names.into_iter().map(module).collect::<Vec<_>>()
        });
    let faults = select(
        &[
            Fault::None,
            Fault::None,
            Fault::None,
            Fault::None,
            Fault::WrongSum,
            Fault::MissingModule,
        ][..],
    );
    (
        select(&TOPS[..]),
        select(&MAINS[..]),
        modules,
        any::<bool>(),
        faults,
    )
        .prop_map(|(top, main, modules, reads_data, fault)| Layout {
            top,
            main,
            modules,
            reads_data,
            fault,
        })
}

/// How one language writes the parts of a layout. In each, `$name` and `$folder` stand for a module's.
struct Dialect {
    path: &'static str,
    import: &'static str,
    call: &'static str,
    /// With `$import`, `$sum` and `$demonstration`.
    module: &'static str,
    demonstration: &'static str,
    read_data: &'static str,
    /// With `$main`.
    main_path: &'static str,
    /// With `$import` and `$sum`, and `$modules` for an `import` of every module.
    main: &'static str,
    command: &'static str,
    settings: Option<(&'static str, &'static str)>,
}

impl Module {
    fn fill(&self, template: &str) -> String {
        template
            .replace("$name", self.name)
            .replace("$folder", self.folder)
    }
}

impl Dialect {
    fn project(&self, layout: &Layout) -> Project {
        let mut files = BTreeMap::new();
        let mut import = String::new();
        let mut sum = if layout.fault == Fault::WrongSum {
            "a - b"
        } else {
            "a + b"
        }
        .to_owned();
        if layout.reads_data {
            sum = format!("{sum} + {}", self.read_data);
            files.insert("data/zero.txt".to_owned(), "0".to_owned());
        }
        let mut all_imports = String::new();
        for (index, module) in layout.modules.iter().enumerate() {
            let demonstration = if module.has_demonstration {
                self.demonstration
            } else {
                ""
            };
            let text = self
                .module
                .replace("$demonstration", demonstration)
                .replace("$import", &import)
                .replace("$sum", &sum);
            if index > 0 || layout.fault != Fault::MissingModule {
                files.insert(module.fill(self.path), module.fill(&text));
            }
            (import, sum) = (module.fill(self.import), module.fill(self.call));
            all_imports += &import;
        }
        let main = self
            .main
            .replace("$import", &import)
            .replace("$modules", &all_imports)
            .replace("$sum", &sum);
        let named = |template: &str| template.replace("$main", layout.main);
        files.insert(named(self.main_path), named(&main));
        files.extend(
            self.settings
                .map(|(path, text)| (path.to_owned(), text.to_owned())),
        );
        Project {
            files,
            command: named(self.command),
        }
    }
}

fn is_right_by_plain_toolchain(course: &Course, project: &Project, folder: &str) -> bool {
    for (path, text) in &project.files {
        course.write(&format!("{folder}/{path}"), text);
    }
    let mut shell = Command::new("sh");
    shell
        .current_dir(course.path(folder))
        .args(["-c", &project.command]);
    shell.stdin(File::open(course.path("problems/sum/tests/1.in")).unwrap());
    shell.output().unwrap().stdout.trim_ascii() == b"5"
}

fn assert_we_agree_with_plain_toolchain(dialect: &Dialect, count: usize) {
    let course = Course::empty();
    course.test("sum", "1", "2 3\n", "5\n");
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(count as u64),
        ..Config::default()
    });
    let mut expected = Vec::new();
    for number in 0..count {
        let layout = layouts().new_tree(&mut runner).unwrap().current();
        let project = dialect.project(&layout);
        for (path, text) in &project.files {
            course.write(&format!("class/s{number}/{}{path}", layout.top), text);
        }
        let is_right = is_right_by_plain_toolchain(&course, &project, &format!("plain/{number}"));
        assert_eq!(
            is_right,
            layout.fault == Fault::None,
            "the generator is wrong about {layout:?}"
        );
        expected.push((layout, if is_right { 100 } else { 0 }));
    }

    let results = course.grade_as_json().json();

    for (number, (layout, score)) in expected.iter().enumerate() {
        let graded = student(&results, &format!("s{number}"));
        assert_eq!(graded["total"], *score, "{layout:?}: {graded}");
    }
}

#[test]
fn python() {
    let dialect = Dialect {
        path: "$folder/$name.py",
        import: "from $folder import $name\n",
        call: "$name.add(a, b)",
        module: "$import\ndef add(a, b):\n    assert a\n    return $sum\n$demonstration",
        demonstration: "if __name__ == '__main__':\n    print(add(1, 1))\n",
        read_data: "int(open('data/zero.txt').read())",
        main_path: "$main.py",
        main: "$import\na, b = map(int, input().split())\nprint($sum)\n",
        command: "python3 $main.py",
        // Otherwise the standard library's package of this name wins.
        settings: Some(("test/__init__.py", "")),
    };
    assert_we_agree_with_plain_toolchain(&dialect, 40);
}

#[test]
fn c() {
    let dialect = Dialect {
        path: "$folder/$name.c",
        import: "long add_$name(long, long);\n",
        call: "add_$name(a, b)",
        module: "#include <assert.h>\n#include <stdio.h>\n$import\nlong add_$name(long a, long b) { assert(a); return $sum; }\n$demonstration",
        demonstration: "#ifdef DEMO\nint main(void) { return 0; }\n#endif\n",
        read_data: "fgetc(fopen(\"data/zero.txt\", \"r\")) - '0'",
        main_path: "$main.c",
        main: "#include <stdio.h>\n$import\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", $sum); }\n",
        command: "cc $(find . -name '*.c') && ./a.out",
        settings: None,
    };
    assert_we_agree_with_plain_toolchain(&dialect, 30);
}

#[test]
fn javascript() {
    let dialect = Dialect {
        path: "$folder/$name.js",
        import: "const $name = require(`${top}/$folder/$name`);\n",
        call: "$name(a, b)",
        module: "const top = '..';\n$import\nmodule.exports = (a, b) => $sum;\n$demonstration",
        demonstration: "if (require.main === module) console.log(2);\n",
        read_data: "Number(require('fs').readFileSync('data/zero.txt', 'utf8'))",
        main_path: "$main.js",
        main: "const top = '.';\n$import\nconst [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\nconsole.log($sum);\n",
        command: "node $main.js",
        settings: Some(("package.json", "{}")),
    };
    if have("node") {
        assert_we_agree_with_plain_toolchain(&dialect, 24);
    }
}

#[test]
fn java() {
    let dialect = Dialect {
        path: "$folder/$name.java",
        import: "import $folder.$name;\n",
        call: "$name.add(a, b)",
        module: "package $folder;\n$import\npublic class $name { public static long add(long a, long b) throws Exception { assert a != 0; return $sum; } $demonstration }",
        demonstration: "public static void main(String[] x) { System.out.println(2); }",
        read_data: "new java.io.FileReader(\"data/zero.txt\").read() - '0'",
        main_path: "$main.java",
        main: "$import\npublic class $main { public static void main(String[] x) throws Exception {
            var in = new java.util.Scanner(System.in); long a = in.nextLong(), b = in.nextLong(); System.out.println($sum); } }",
        command: "javac $main.java && java $main",
        settings: None,
    };
    if have("javac") {
        assert_we_agree_with_plain_toolchain(&dialect, 10);
    }
}

#[test]
fn rust() {
    let dialect = Dialect {
        path: "$folder/$name.rs",
        import: "#[path = \"$folder/$name.rs\"]\nmod $name;\n",
        call: "crate::$name::add(a, b)",
        module: "pub fn add(a: i64, b: i64) -> i64 { $sum }\n$demonstration",
        demonstration: "fn main() { println!(\"2\"); }",
        read_data: "std::fs::read(\"data/zero.txt\").unwrap()[0] as i64 - 48",
        main_path: "$main.rs",
        main: "$modules\nfn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
            let (a, b) = line.split_once(' ').unwrap(); let (a, b) = (a.parse().unwrap(), b.parse().unwrap());
            println!(\"{}\", $sum); }",
        command: "rustc $main.rs -o program && ./program",
        settings: None,
    };
    assert_we_agree_with_plain_toolchain(&dialect, 12);
}
