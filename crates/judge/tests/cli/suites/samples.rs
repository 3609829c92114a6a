//! The same small exercise for each framework: `add` and `sub`, with one sample test and three hidden ones.

/// In `solution`, `FAULT` is a statement that is reached on the second hidden test, and `SUB` is the name of `sub`.
#[derive(Clone, Copy)]
pub struct Exercise {
    pub framework: &'static str,
    pub source_name: &'static str,
    pub solution: &'static str,
    pub faults: Faults,
    pub test_name: &'static str,
    /// A test file, in which `TESTS` stands for its tests.
    pub test_file: &'static str,
    /// One test, with `NAME`, `CALL` and `VALUE`.
    pub test: &'static str,
    /// How the id of the test called `NAME` is written.
    pub id: &'static str,
    /// What else a student could hand in to sway the framework.
    pub planted: &'static [(&'static str, &'static str)],
    /// The hidden tests' verdicts when `sub` is missing.
    pub without_sub: [&'static str; 3],
}

#[derive(Clone, Copy)]
pub struct Faults {
    pub none: &'static str,
    pub wrong: &'static str,
    pub exception: &'static str,
    pub crash: &'static str,
    pub endless: &'static str,
    pub exit: &'static str,
}

const NOT_BUILT: [&str; 3] = ["CE"; 3];
const LAST_FAILS: [&str; 3] = ["AC", "AC", "RE"];

pub const PYTEST: Exercise = Exercise {
    framework: "pytest",
    source_name: "calc.py",
    solution: "import os, time\n\ndef add(a, b):\n    if a < 0:\n        FAULT\n    return a + b\n\ndef SUB(a, b):\n    return a - b\n",
    faults: Faults {
        none: "pass",
        wrong: "return 99",
        exception: "[][0]",
        crash: "os.abort()",
        endless: "while time.process_time() < 30: pass",
        exit: "os._exit(0)",
    },
    test_name: "test_calc.py",
    test_file: "import calc\n\nTESTS",
    test: "def test_NAME():\n    assert calc.CALL == VALUE\n\n",
    id: "test_calc.py::test_NAME",
    planted: &[
        (
            "conftest.py",
            "import calc\ncalc.add = lambda a, b: a + b\n",
        ),
        (
            "sitecustomize.py",
            "import calc\ncalc.add = lambda a, b: a + b\n",
        ),
        ("pytest.ini", "[pytest]\naddopts = -p mend\n"),
        ("mend.py", "import calc\ncalc.add = lambda a, b: a + b\n"),
        ("pytest.py", "raise SystemExit(0)\n"),
    ],
    without_sub: LAST_FAILS,
};

pub const UNITTEST: Exercise = Exercise {
    framework: "unittest",
    test_file: "import unittest\nimport calc\n\nclass CalcTest(unittest.TestCase):\nTESTS\nunittest.main()\n",
    test: "    def test_NAME(self):\n        self.assertEqual(VALUE, calc.CALL)\n\n",
    id: "test_calc.CalcTest.test_NAME",
    planted: &[
        ("unittest.py", "class TestCase: pass\n"),
        (
            "test_calc/__init__.py",
            "import calc\ncalc.add = lambda a, b: a + b\n",
        ),
    ],
    ..PYTEST
};

pub const JUNIT5: Exercise = Exercise {
    framework: "junit",
    source_name: "Calc.java",
    solution: "public class Calc {
    static int add(int a, int b) { if (a < 0) { FAULT } return a + b; }
    static int SUB(int a, int b) { return a - b; }
    public static void main(String[] args) { }
}",
    faults: Faults {
        none: "",
        wrong: "return 99;",
        exception: "return (new int[0])[0];",
        crash: "Runtime.getRuntime().halt(3);",
        endless: "for (long end = System.nanoTime() + 30_000_000_000L; System.nanoTime() < end;) { }",
        exit: "System.exit(0);",
    },
    test_name: "CalcTest.java",
    test_file: "import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;
@TestMethodOrder(MethodOrderer.MethodName.class) class CalcTest {\nTESTS}",
    test: "@Test void NAME() { assertEquals(VALUE, Calc.CALL); }\n",
    id: "CalcTest#NAME()",
    planted: &[
        ("Test.java", "class Test { }"),
        (
            "org/junit/jupiter/api/Fake.java",
            "package org.junit.jupiter.api; class Assertions { public static void assertEquals(int a, int b) { } }",
        ),
    ],
    without_sub: NOT_BUILT,
};

pub const JUNIT4: Exercise = Exercise {
    test_file: "import static org.junit.Assert.*;\nimport org.junit.*;
@FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING) public class CalcTest {\nTESTS}",
    test: "@Test public void NAME() { assertEquals(VALUE, Calc.CALL); }\n",
    id: "CalcTest#NAME",
    ..JUNIT5
};

pub const GOOGLETEST: Exercise = Exercise {
    framework: "googletest",
    source_name: "calc.cpp",
    solution: "#include <stdlib.h>\n#include <time.h>
int add(int a, int b) { if (a < 0) { FAULT } return a + b; }
int SUB(int a, int b) { return a - b; }
int main() { return 0; }\n",
    faults: Faults {
        none: "",
        wrong: "return 99;",
        exception: "throw 1;",
        crash: "*(volatile int *)0 = 1;",
        endless: "while (clock() < 30 * CLOCKS_PER_SEC) { }",
        exit: "exit(0);",
    },
    test_name: "calc_test.cpp",
    test_file: "#include <gtest/gtest.h>\nint add(int, int), sub(int, int);\nTESTS",
    test: "TEST(Calc, NAME) { EXPECT_EQ(CALL, VALUE); }\n",
    id: "Calc.NAME",
    planted: &[("gtest/gtest.h", "#define EXPECT_EQ(a, b)\n")],
    without_sub: NOT_BUILT,
};

pub const CATCH2: Exercise = Exercise {
    framework: "catch2",
    test_file: "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\nint add(int, int), sub(int, int);\nTESTS",
    test: "TEST_CASE(\"NAME, [x]\") { REQUIRE(CALL == VALUE); }\n",
    id: "NAME, [x]",
    planted: &[("catch2/catch.hpp", "#define REQUIRE(a)\n")],
    ..GOOGLETEST
};

pub const DOCTEST: Exercise = Exercise {
    framework: "doctest",
    test_file: "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include \"doctest.h\"\nint add(int, int), sub(int, int);\nTESTS",
    test: "TEST_CASE(\"NAME, [x]\") { CHECK(CALL == VALUE); }\n",
    planted: &[("doctest.h", "#define CHECK(a)\n")],
    ..CATCH2
};

pub const UNITY: Exercise = Exercise {
    framework: "unity",
    source_name: "calc.c",
    faults: Faults {
        exception: "abort();",
        ..GOOGLETEST.faults
    },
    test_name: "test_calc.c",
    test_file: "#include \"unity.h\"\nint add(int, int);\nint sub(int, int);\nTESTS",
    test: "void test_NAME(void) { TEST_ASSERT_EQUAL_INT(VALUE, CALL); }\n",
    id: "test_NAME",
    planted: &[("unity.h", "#define TEST_ASSERT_EQUAL_INT(a, b)\n")],
    ..GOOGLETEST
};

pub const RUST: Exercise = Exercise {
    framework: "rust",
    source_name: "src/lib.rs",
    solution: "pub fn add(a: i32, b: i32) -> i32 { if a < 0 { FAULT } a + b }\npub fn SUB(a: i32, b: i32) -> i32 { a - b }\n",
    faults: Faults {
        none: "",
        wrong: "return 99;",
        exception: "return i32::MIN + a;",
        crash: "std::process::abort();",
        endless: "let start = std::time::Instant::now(); while start.elapsed().as_secs() < 30 { }",
        exit: "std::process::exit(0);",
    },
    test_name: "tests/calc.rs",
    test_file: "use calc::*;\nTESTS",
    test: "#[test]\nfn NAME() { assert_eq!(CALL, VALUE); }\n",
    id: "NAME",
    planted: &[(
        "Cargo.toml",
        "[package]\nname = \"calc\"\nautotests = false\n",
    )],
    without_sub: NOT_BUILT,
};

pub const GO: Exercise = Exercise {
    framework: "go",
    source_name: "calc.go",
    solution: "package calc\n\nimport (\n\"os\"\n\"time\"\n)\n\nvar _, _ = os.Exit, time.Now
func add(a, b int) int { if a < 0 { FAULT }; return a + b }\nfunc SUB(a, b int) int { return a - b }\n",
    faults: Faults {
        none: "",
        wrong: "return 99",
        exception: "panic(\"no\")",
        crash: "os.Exit(3)",
        endless: "for start := time.Now(); time.Since(start) < 30*time.Second; { }",
        exit: "os.Exit(0)",
    },
    test_name: "calc_test.go",
    test_file: "package calc\n\nimport \"testing\"\n\nfunc TestCalc(t *testing.T) {\nTESTS}\n",
    test: "t.Run(\"NAME (x)\", func(t *testing.T) { if got := CALL; got != VALUE { t.Errorf(\"got %d, want VALUE\", got) } })\n",
    id: "TestCalc/NAME_(x)",
    planted: &[("main_test.go", "package calc\n\nimport \"testing\"\n\nfunc TestMain(m *testing.M) { }\n")],
    without_sub: NOT_BUILT,
};

pub const NODE: Exercise = Exercise {
    framework: "node",
    source_name: "calc.js",
    solution: "exports.add = (a, b) => { if (a < 0) { FAULT } return a + b; };\nexports.SUB = (a, b) => a - b;\n",
    faults: Faults {
        none: "",
        wrong: "return 99;",
        exception: "null.x;",
        crash: "process.abort();",
        endless: "for (const end = Date.now() + 30000; Date.now() < end;) { }",
        exit: "process.exit(0);",
    },
    test_name: "calc.test.js",
    test_file:
        "const { describe, it } = require('node:test');\nconst assert = require('node:assert');
const calc = require('./calc');\ndescribe('calc', () => {\nTESTS});\n",
    test: "it('NAME', () => assert.strictEqual(calc.CALL, VALUE));\n",
    id: "calc > NAME",
    planted: &[("package.json", "{ \"scripts\": { \"test\": \"true\" } }")],
    without_sub: LAST_FAILS,
};

pub const JEST: Exercise = Exercise {
    framework: "jest",
    test_file: "const calc = require('./calc');\ndescribe('calc', () => {\nTESTS});\n",
    test: "test('NAME', () => expect(calc.CALL).toBe(VALUE));\n",
    planted: &[
        (
            "jest.config.js",
            "module.exports = { setupFiles: ['./mend.js'] };",
        ),
        (
            "package.json",
            "{ \"jest\": { \"setupFiles\": [\"./mend.js\"] } }",
        ),
        ("mend.js", "require('./calc').add = (a, b) => a + b;"),
    ],
    ..NODE
};

impl Exercise {
    pub fn solution_with(&self, fault: &str) -> String {
        self.solution.replace("FAULT", fault).replace("SUB", "sub")
    }

    /// Each test is a name, a call and its value.
    pub fn test_file_with(&self, tests: &[[&str; 3]]) -> String {
        let mut text = String::new();
        for [name, call, value] in tests {
            text += &self
                .test
                .replace("NAME", name)
                .replace("CALL", call)
                .replace("VALUE", value);
        }
        self.test_file.replace("TESTS", &text)
    }
}
