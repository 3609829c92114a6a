//! Ordinary programs do not notice confinement.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::TeacherAccount;
use crate::support::{Ran, have, on_path, require};

/// Asserts that a program prints "done" at every confining level. `adjust` may change the judge's environment.
fn assert_accepted(
    account: &TeacherAccount,
    file: &str,
    source: &str,
    adjust: impl Fn(&mut Command),
) {
    account.write(&format!("opt/course/{file}"), source);
    account.set_tests(&[file]);
    for level in account.levels() {
        let mut judge = account.run_command(file, level);
        adjust(&mut judge);
        account.assert_tests_got(&Ran::of(&mut judge).json(), "AC", &[file]);
    }
}

fn assert_accepted_with_tool(account: &TeacherAccount, tool: &str, file: &str, source: &str) {
    if require(&format!("{tool} for {account}"), account.can_run(tool)) {
        assert_accepted(account, file, source, |_| {});
    }
}

fn assert_accepted_in_each_account(tool: &str, file: &str, source: &str) {
    for account in TeacherAccount::each() {
        assert_accepted_with_tool(&account, tool, file, source);
    }
}

#[test]
fn python_uses_processes_and_temporary_files() {
    let source = include_str!("../programs/ordinary.py");
    assert_accepted_in_each_account("python3", "ordinary.py", source);
}

#[test]
fn cpp_runs() {
    let source = "#include <cstdio>\nint main() { std::puts(\"done\"); }";
    assert_accepted_in_each_account("g++", "main.cpp", source);
}

#[test]
fn java_runs() {
    let source = r#"
        class Main {
            public static void main(String[] a) throws Exception {
                java.io.File.createTempFile("abc", null).delete();
                System.out.println("done");
            }
        }"#;
    assert_accepted_in_each_account("javac", "Main.java", source);
}

#[test]
fn javascript_runs() {
    let source = "require('fs').readFileSync(0); console.log('done');";
    assert_accepted_in_each_account("node", "main.js", source);
}

#[test]
fn csharp_runs_on_dotnet() {
    let source = r#"
        class P {
            static void Main() {
                System.Console.ReadLine();
                bool onMono = System.Type.GetType("Mono.Runtime") != null;
                System.Console.WriteLine(onMono ? "on Mono" : "done");
            }
        }"#;
    assert_accepted_in_each_account("dotnet", "Main.cs", source);
}

#[test]
fn go_runs() {
    let source =
        "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(\"done\\n\") }\n";
    // Each new cache must build the standard library, so only one account tries.
    assert_accepted_with_tool(&TeacherAccount::unprivileged(), "go", "main.go", source);
}

#[test]
fn csharp_runs_on_mono() {
    if !have("mcs") || !have("mono") {
        return;
    }
    // Looking up the type throws an exception on any other runtime.
    let source = r#"
        class P {
            static void Main() {
                System.Type.GetType("Mono.Runtime", true);
                System.Console.WriteLine("done");
            }
        }"#;
    for account in TeacherAccount::each() {
        // The judge would prefer .NET, so its search path holds Mono alone.
        let only_mono = account.path("home/bin");
        fs::create_dir(&only_mono).unwrap();
        for tool in ["mcs", "mono"] {
            symlink(on_path(tool).unwrap(), only_mono.join(tool)).unwrap();
        }

        assert_accepted(&account, "Main.cs", source, |judge| {
            judge.env("PATH", &only_mono).env_remove("DOTNET_ROOT");
        });
    }
}

fn copy_rust_toolchain(destination: &Path) {
    let printed = Ran::of(Command::new("rustc").args(["--print", "sysroot"])).exits(0);
    let sysroot = Path::new(printed.stdout.trim());
    fs::create_dir(destination).unwrap();
    let mut copy = Command::new("cp");
    copy.arg("-r")
        .arg(sysroot.join("bin"))
        .arg(sysroot.join("lib"));
    Ran::of(copy.arg(destination)).exits(0);
}

#[test]
fn rust_runs_from_a_home_folder() {
    if !have("rustc") {
        return;
    }
    let source = "fn main() { println!(\"done\"); }";
    for account in TeacherAccount::each() {
        // The tester's own Rust is usually in their real home folder, where an ordinary user cannot reach it.
        let toolchain = account.path("home/rust");
        if !account.can_run("rustc") {
            copy_rust_toolchain(&toolchain);
        }
        let search_path = format!("{}/bin:{}", toolchain.display(), env::var("PATH").unwrap());

        assert_accepted(&account, "main.rs", source, |judge| {
            judge.env("PATH", &search_path);
        });
    }
}
