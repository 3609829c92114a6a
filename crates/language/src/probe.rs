//! Asks a toolchain about itself. It runs unconfined, as the teacher would run it, and never sees a student's file.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::fs::MemfdFlags;
use wait_timeout::ChildExt;

const DEADLINE: Duration = Duration::from_secs(60);
const MOST_BYTES: u64 = 256 * 1024;

/// All that the program printed, if it succeeded; otherwise why it did not.
pub fn ask(program: &Path, args: &[String]) -> Result<String, String> {
    let failed =
        |why: &dyn std::fmt::Display| format!("{} does not work: {why}", program.display());
    let run = || {
        let mut printed = File::from(rustix::fs::memfd_create("probe", MemfdFlags::CLOEXEC)?);
        // From the root folder, so that no `.python-version` or `rust-toolchain.toml` of a student's is obeyed.
        let mut child = Command::new(program)
            .args(args)
            .current_dir("/")
            .stdin(Stdio::null())
            .stdout(printed.try_clone()?)
            .stderr(printed.try_clone()?)
            .spawn()?;
        let status = child.wait_timeout(DEADLINE)?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        let mut bytes = Vec::new();
        printed.rewind()?;
        printed.take(MOST_BYTES).read_to_end(&mut bytes)?;
        std::io::Result::Ok((status, String::from_utf8_lossy(&bytes).into_owned()))
    };
    match run().map_err(|error| failed(&error))? {
        (Some(status), text) if status.success() => Ok(text),
        (Some(status), text) => Err(failed(
            &text
                .lines()
                .next()
                .map_or(status.to_string(), str::to_owned),
        )),
        (None, _) => Err(failed(&"it did not answer within a minute")),
    }
}
