//! Asks a toolchain about itself. It runs unconfined, as the teacher would run it, and never sees a student's file.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use judge_model::encoding::decode;
use rustix::fs::MemfdFlags;
use wait_timeout::ChildExt;

const DEADLINE: Duration = Duration::from_secs(60);
const MOST_BYTES: u64 = 256 * 1024;

enum ProbeOutcome {
    Ended { status: ExitStatus, printed: String },
    TimedOut,
}

/// All that the program printed, if it succeeded; otherwise why it did not.
pub fn ask(program: &Path, args: &[String]) -> Result<String, String> {
    let symptom = match run(program, args) {
        Ok(ProbeOutcome::Ended { status, printed }) if status.success() => return Ok(printed),
        Ok(ProbeOutcome::Ended { status, printed }) => match printed.lines().next() {
            Some(first_line) => first_line.to_owned(),
            None => status.to_string(),
        },
        Ok(ProbeOutcome::TimedOut) => "it did not answer within a minute".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(format!("{} does not work: {symptom}", program.display()))
}

fn run(program: &Path, args: &[String]) -> io::Result<ProbeOutcome> {
    // A file rather than a pipe, which would fill up while we wait.
    let mut output = File::from(rustix::fs::memfd_create("probe", MemfdFlags::CLOEXEC)?);
    // From the root folder, so that no `.python-version` or `rust-toolchain.toml` of a student's is obeyed.
    let mut child = Command::new(program)
        .args(args)
        .current_dir("/")
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?)
        .spawn()?;
    let Some(status) = child.wait_timeout(DEADLINE)? else {
        child.kill()?;
        child.wait()?;
        return Ok(ProbeOutcome::TimedOut);
    };
    let mut bytes = Vec::new();
    output.rewind()?;
    output.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(ProbeOutcome::Ended {
        status,
        printed: decode(&bytes).text.into_owned(),
    })
}
