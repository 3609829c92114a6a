//! Finds out whether an isolation level works on this machine, by trying it.

use std::fs;
use std::future::pending;
use std::os::fd::AsFd;
use std::time::Duration;

use judge_model::diagnosis::UnavailableLevel;
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::units::Size;
use judge_sandbox::{Ending, RunLimits, RunRequest, Stdout};

use super::execution::SCRATCH_SPACE;
use super::{Supervisors, streams};
use crate::{Cache, VERSION};

const AMPLE_TIME: Duration = Duration::from_secs(30);
const AMPLE_BYTES: u64 = Size::mib(64).0;

/// Starts a supervisor, which sets up every layer for real. That a program also runs inside is tried once for each boot.
pub async fn try_level(supervisors: &Supervisors, cache: &Cache) -> Result<()> {
    let Ok(boot_id) = fs::read_to_string("/proc/sys/kernel/random/boot_id") else {
        return run_empty_script(supervisors).await;
    };
    let user = rustix::process::getuid().as_raw();
    let key = Digest::of(&(VERSION, supervisors.level(), boot_id, user));
    if cache.fact::<bool>(key).is_some() {
        return supervisors.add_idle().await;
    }
    run_empty_script(supervisors).await?;
    cache.remember(key, &true);
    Ok(())
}

async fn run_empty_script(supervisors: &Supervisors) -> Result<()> {
    let request = RunRequest {
        command: ["/bin/sh", "-c", ":"].map(String::from).to_vec(),
        env: Vec::new(),
        toolchain: Vec::new(),
        shares: Vec::new(),
        cwd: None,
        links: Vec::new(),
        own_files: Default::default(),
        stop_when_input_awaited: false,
        laps: None,
        limits: RunLimits {
            cpu: AMPLE_TIME,
            wall: AMPLE_TIME,
            patience: AMPLE_TIME,
            interval: Duration::from_secs(1),
            memory_bytes: AMPLE_BYTES,
            stack_bytes: AMPLE_BYTES,
            output_bytes: AMPLE_BYTES,
            scratch_bytes: SCRATCH_SPACE.0,
            tasks: 8,
            open_files: 64,
        },
    };
    let stdin = streams::empty_file().map_err(Error::judge)?;
    let outcome = supervisors
        .run(&request, stdin.as_fd(), Stdout::WithStderr, pending())
        .await?;
    match outcome.ending {
        Ending::Exited(0) => Ok(()),
        ending => Err(Error::judge(format!(
            "a trial run of /bin/sh failed: {ending:?}"
        ))),
    }
}

pub fn no_level_works(tried: &[UnavailableLevel]) -> Error {
    let mut message = "programs cannot be confined here:".to_owned();
    let mut remedies = Vec::new();
    for unavailable in tried {
        message += &format!("\n  {}: {}", unavailable.level, unavailable.reason);
        remedies.push(unavailable.remedy);
    }
    remedies.push("or, for programs that you trust, pass --isolation none");
    Error::judge(message).help(remedies.join("; "))
}
