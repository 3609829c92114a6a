//! Ordinary programs do not notice confinement.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::confinement_site::Site;
use crate::support::{Ran, have, on_path, require};

const CSHARP: &str = "class P { static void Main() { System.Console.ReadLine(); System.Console.WriteLine(\"done\"); } }";

fn is_accepted(site: &Site, file: &str, source: &str, adjust: impl Fn(&mut Command)) {
    site.write(&format!("opt/course/{file}"), source)
        .plan(&[file]);
    for level in site.levels() {
        let mut command = site.run(file, level);
        adjust(&mut command);
        site.check(&Ran::of(&mut command).json(), "AC", &[file]);
    }
}

fn is_accepted_from_everyone(tool: &str, file: &str, source: &str) {
    for site in Site::each() {
        if require(&format!("{tool} for {site}"), site.can_run(tool)) {
            is_accepted(&site, file, source, |_| ());
        }
    }
}

#[test]
fn python_uses_processes_and_temporary_files() {
    is_accepted_from_everyone(
        "python3",
        "ordinary.py",
        include_str!("programs/ordinary.py"),
    );
}

#[test]
fn cpp_runs() {
    is_accepted_from_everyone(
        "g++",
        "main.cpp",
        "#include <cstdio>\nint main() { std::puts(\"done\"); }",
    );
}

#[test]
fn java_runs() {
    let source = r#"class Main { public static void main(String[] a) throws Exception {
        java.io.File.createTempFile("abc", null).delete(); System.out.println("done"); } }"#;
    is_accepted_from_everyone("javac", "Main.java", source);
}

#[test]
fn javascript_runs() {
    is_accepted_from_everyone(
        "node",
        "main.js",
        "require('fs').readFileSync(0); console.log('done');",
    );
}

#[test]
fn csharp_runs_on_dotnet() {
    is_accepted_from_everyone("dotnet", "Main.cs", CSHARP);
}

#[test]
fn go_runs() {
    let source =
        "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(\"done\\n\") }\n";
    // Each new cache must build the standard library, so only the least privileged user tries.
    let site = Site::each().pop().unwrap();
    if require(&format!("go for {site}"), site.can_run("go")) {
        is_accepted(&site, "main.go", source, |_| ());
    }
}

#[test]
fn csharp_runs_on_mono() {
    if !have("mcs") || !have("mono") {
        return;
    }
    for site in Site::each() {
        // A search path with Mono alone, since .NET would be preferred.
        std::fs::create_dir(site.path("home/bin")).unwrap();
        for tool in ["mcs", "mono"] {
            symlink(on_path(tool).unwrap(), site.path("home/bin").join(tool)).unwrap();
        }
        let source = CSHARP.replace(
            "System.Console.ReadLine();",
            "System.Type.GetType(\"Mono.Runtime\", true);",
        );
        is_accepted(&site, "Main.cs", &source, |judge| {
            judge
                .env("PATH", site.path("home/bin"))
                .env_remove("DOTNET_ROOT");
        });
    }
}

#[test]
fn rust_runs_from_a_home_folder() {
    if !have("rustc") {
        return;
    }
    let sysroot = Ran::of(Command::new("rustc").args(["--print", "sysroot"]))
        .exits(0)
        .stdout;
    for site in Site::each() {
        let toolchain = site.path("home/rust");
        if !site.can_run("rustc") {
            std::fs::create_dir(&toolchain).unwrap();
            let parts = ["bin", "lib"].map(|part| Path::new(sysroot.trim()).join(part));
            Ran::of(Command::new("cp").arg("-r").args(parts).arg(&toolchain)).exits(0);
        }
        let path = format!(
            "{}/bin:{}",
            toolchain.display(),
            std::env::var("PATH").unwrap()
        );
        is_accepted(
            &site,
            "main.rs",
            "fn main() { println!(\"done\"); }",
            |judge| {
                judge.env("PATH", &path);
            },
        );
    }
}
