//! Gives a helper program the `build` and `run` scripts by which an ICPC system uses it.

use judge_course::SCRIPT_LANGUAGE;
use judge_engine::read_program;
use judge_language::Language;
use judge_model::error::Result;
use judge_model::problem::Program;
use judge_model::submission::stem;

use super::FORMAT;
use crate::package_writing::{FileTree, ProgramCopier, cannot_express};

/// The judge supplies this module to the programs that import it. An ICPC system does not.
const SUPPLIED_LIBRARY: &str = "strict_input.py";

/// Copies a program into `folder`, with scripts that build and run it.
pub fn add_runnable_program(
    tree: &mut FileTree,
    folder: &str,
    programs: ProgramCopier<'_>,
    program: &Program,
) -> Result<()> {
    programs.copy_as_folder(tree, folder, program)?;
    // Such a program has scripts of its own.
    if program.language.as_deref() == Some(SCRIPT_LANGUAGE) {
        return Ok(());
    }
    let submission = read_program(program)?;
    let plan = programs.engine.first_plan(&submission)?;
    let mut sources = Vec::new();
    for file in &submission.files {
        let path = format!("{folder}/{}", file.path);
        if file.path == SUPPLIED_LIBRARY {
            tree.add(&path, &*file.bytes);
        }
        if tree.has(&path) && plan.language.owns(&file.path) {
            sources.push(file.path.clone());
        }
    }
    let main = if program.path.is_file() {
        programs.name_for_copy(program)
    } else {
        main_in_folder(&sources, &plan.sources.main)
    };
    if !sources.contains(&main) {
        sources.push(main.clone());
    }
    let Some(commands) = ShellCommands::new(plan.language, &sources, &main) else {
        let feature = format!("{}, a helper in {}", program.name(), plan.language.title);
        return Err(cannot_express(programs.package, FORMAT, &feature));
    };
    commands.add_scripts(tree, folder);
    Ok(())
}

/// The source that the build plan starts from, or else the first.
fn main_in_folder(sources: &[String], planned_main: &str) -> String {
    let planned = sources.iter().find(|path| path.ends_with(planned_main));
    planned.or(sources.first()).cloned().unwrap_or_default()
}

struct ShellCommands {
    /// It is run in the program's folder.
    build: Option<String>,
    /// It may be run anywhere, with the program's folder in `$here`.
    run: String,
}

impl ShellCommands {
    /// The commands that build and run these sources, if we know them for the language.
    fn new(language: &Language, sources: &[String], main: &str) -> Option<Self> {
        let quoted_sources: Vec<String> = sources.iter().map(|path| quote(path)).collect();
        let all = quoted_sources.join(" ");
        let class = quote(stem(main));
        let main = quote(main);
        Some(match language.name.as_str() {
            "c" => Self::compiled(format!("cc -O2 -I. -o program {all} -lm")),
            "cpp" => Self::compiled(format!("c++ -O2 -std=gnu++20 -I. -o program {all}")),
            "rust" => Self::compiled(format!(
                "rustc -O --edition 2021 --crate-name program -o program {main}"
            )),
            "go" => Self::compiled(format!("go build -o program {all}")),
            "java" => Self {
                build: Some(format!("javac -encoding UTF-8 -d . {all}")),
                run: format!(r#"java -cp "$here" {class}"#),
            },
            "csharp" => Self {
                build: Some(format!("mcs -r:System.Numerics -out:program.exe {all}")),
                run: r#"mono "$here/program.exe""#.to_owned(),
            },
            "python" => Self::interpreted("python3", &main),
            "javascript" => Self::interpreted("node", &main),
            _ => return None,
        })
    }

    /// `build` must make an executable called `program`.
    fn compiled(build: String) -> Self {
        Self {
            build: Some(build),
            run: r#""$here/program""#.to_owned(),
        }
    }

    fn interpreted(interpreter: &str, quoted_main: &str) -> Self {
        Self {
            build: None,
            run: format!(r#"{interpreter} "$here"/{quoted_main}"#),
        }
    }

    fn add_scripts(&self, tree: &mut FileTree, folder: &str) {
        if let Some(build) = &self.build {
            let script = format!("#!/bin/sh\nexec {build}\n");
            tree.add_script(format!("{folder}/build"), script);
        }
        let script = format!("#!/bin/sh\nhere=${{0%/*}}\nexec {} \"$@\"\n", self.run);
        tree.add_script(format!("{folder}/run"), script);
    }
}

fn quote(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
