//! Reads a test's input from a pipe, the teacher's editor or the keyboard.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::process::Command;

use judge_model::error::{Error, FileContext, Result};

use super::typed_file::TypedFile;

pub struct TypedInput {
    /// The input, or why it cannot be used.
    pub bytes: Result<Vec<u8>>,
    /// Holds whatever the teacher typed, even if `bytes` is an error. Piped input has no file.
    pub file: Option<TypedFile>,
}

/// The command of the teacher's editor, if they have set one.
pub fn chosen_editor() -> Option<String> {
    for variable in ["VISUAL", "EDITOR"] {
        if let Ok(editor) = std::env::var(variable)
            && !editor.is_empty()
        {
            return Some(editor);
        }
    }
    None
}

/// Takes what is piped in, or else opens the editor, or else asks the teacher to type.
pub async fn read(editor: Option<String>) -> Result<TypedInput> {
    // It waits on another thread, so that Ctrl-C is heard meanwhile.
    let reading = tokio::task::spawn_blocking(move || wait_for_input(editor.as_deref()));
    let mut typed = reading.await.map_err(Error::judge)??;
    if typed.bytes.as_ref().is_ok_and(Vec::is_empty) {
        let help = "pipe it in, or name its file with --input";
        typed.bytes = Err(Error::input("the input is empty").help(help));
    }
    Ok(typed)
}

/// For a test that needs no input.
pub async fn read_if_piped() -> Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        return Ok(Vec::new());
    }
    tokio::task::spawn_blocking(read_standard_input)
        .await
        .map_err(Error::judge)?
}

fn wait_for_input(editor: Option<&str>) -> Result<TypedInput> {
    if !io::stdin().is_terminal() {
        let piped = read_standard_input()?;
        // An empty pipe falls through to the editor, if there is one.
        if !piped.is_empty() || editor.is_none() {
            return Ok(TypedInput {
                bytes: Ok(piped),
                file: None,
            });
        }
    }
    match editor {
        Some(editor) => read_from_editor(editor),
        None => read_from_keyboard(),
    }
}

fn read_standard_input() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin()
        .read_to_end(&mut bytes)
        .reading(Path::new("standard input"))?;
    Ok(bytes)
}

fn read_from_keyboard() -> Result<TypedInput> {
    anstream::eprintln!("Type the input, then press Ctrl-D:");
    let bytes = read_standard_input()?;
    let file = TypedFile::create()?;
    let saved = fs::write(file.path(), &bytes).writing(file.path());
    Ok(TypedInput {
        bytes: saved.and(Ok(bytes)),
        file: Some(file),
    })
}

fn read_from_editor(editor: &str) -> Result<TypedInput> {
    let file = TypedFile::create()?;
    Ok(TypedInput {
        bytes: edit(editor, file.path()),
        file: Some(file),
    })
}

/// Returns what the file holds once the editor has closed.
fn edit(editor: &str, path: &Path) -> Result<Vec<u8>> {
    // By convention the setting is a shell command, such as `code --wait`.
    let status = Command::new("/bin/sh")
        .arg("-c")
        .arg(format!("{editor} \"$1\""))
        .arg("sh")
        .arg(path)
        .status();
    match status {
        Ok(status) if status.success() => fs::read(path).reading(path),
        _ => Err(Error::input(format!("the editor `{editor}` failed")).help("nothing was added")),
    }
}
