//! A test's input from standard input or the teacher's editor. What was typed is kept until it has become a test.

use std::fs;
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::ValueEnum;

use crate::cli::args::{AddTestArgs, Global, IsolationChoice};
use judge_model::error::{Error, FileContext, Result};

/// A temporary file that outlives the judge, so that even an interrupted run loses nothing.
pub struct TypedFile(PathBuf);

impl TypedFile {
    fn create() -> Result<Self> {
        let folder = std::env::temp_dir();
        let file = tempfile::Builder::new()
            .prefix("test-")
            .suffix(".in")
            .tempfile()
            .writing(&folder)?;
        file.into_temp_path().keep().map(Self).writing(&folder)
    }

    /// Removes the file, unless `outcome` is an error and there is text to lose: then the error says where that is.
    pub fn settle<T>(self, outcome: Result<T>, global: &Global, args: &AddTestArgs) -> Result<T> {
        match outcome {
            Err(error) if self.0.metadata().is_ok_and(|facts| facts.len() > 0) => {
                let before = error
                    .help
                    .as_ref()
                    .map(|help| format!("{help}\n"))
                    .unwrap_or_default();
                let (file, command) = (self.0.display(), command_to_retry(global, args, &self.0));
                Err(error.help(format!(
                    "{before}what you typed is kept in {file}; to try again, run\n{command}"
                )))
            }
            outcome => {
                let _ = fs::remove_file(&self.0);
                outcome
            }
        }
    }
}

fn command_to_retry(global: &Global, args: &AddTestArgs, input: &Path) -> String {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let isolation = global
        .isolation
        .to_possible_value()
        .filter(|_| !matches!(global.isolation, IsolationChoice::Auto));
    let options = [
        ("--input", Some(text(input))),
        ("--expected", args.expected.first().map(|path| text(path))),
        ("--name", args.placement.name.clone()),
        ("--group", args.placement.group.clone()),
        (
            "--isolation",
            isolation.map(|level| level.get_name().to_owned()),
        ),
        ("-C", global.directory.as_deref().map(text)),
    ];
    let options = options
        .iter()
        .filter_map(|(flag, value)| Some([*flag, value.as_deref()?]))
        .flatten();
    let words = ["judge", "add-test", &args.problem]
        .into_iter()
        .chain(options);
    shlex::try_join(words.chain(args.placement.sample.then_some("--sample"))).unwrap_or_default()
}

/// Standard input if something is piped in, else the teacher's editor, else what they type. `kept` gets the file
/// that holds anything typed, even after an error.
pub fn read(may_edit: bool, kept: &mut Option<TypedFile>) -> Result<Vec<u8>> {
    let editor = ["VISUAL", "EDITOR"]
        .iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|editor| may_edit && !editor.is_empty());
    let (mut stdin, mut bytes) = (std::io::stdin(), Vec::new());
    if !stdin.is_terminal() {
        stdin
            .read_to_end(&mut bytes)
            .reading("standard input".as_ref())?;
    } else if editor.is_none() {
        anstream::eprintln!("Type the input, then press Ctrl-D:");
        stdin
            .read_to_end(&mut bytes)
            .reading("standard input".as_ref())?;
        let TypedFile(file) = kept.insert(TypedFile::create()?);
        fs::write(&file, &bytes).writing(file)?;
    }
    if let Some(editor) = editor.filter(|_| bytes.is_empty()) {
        let TypedFile(file) = kept.insert(TypedFile::create()?);
        // By convention the setting is a shell command, such as `code --wait`.
        let status = Command::new("/bin/sh")
            .arg("-c")
            .arg(format!("{editor} \"$1\""))
            .arg("sh")
            .arg(&file)
            .status();
        if !status.is_ok_and(|status| status.success()) {
            return Err(
                Error::input(format!("the editor `{editor}` failed")).help("nothing was added")
            );
        }
        bytes = fs::read(&file).reading(file)?;
    }
    if bytes.is_empty() {
        return Err(
            Error::input("the input is empty").help("pipe it in, or name its file with --input")
        );
    }
    Ok(bytes)
}
