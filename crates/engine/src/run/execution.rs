//! What one run of a built program is to be: its limits, its arguments and the files that it sees.

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use judge_model::error::{FileContext, Result};
use judge_model::limits::Limits;
use judge_model::problem::{Problem, Test};
use judge_model::units::{Size, Time};
use judge_sandbox::{LapRule, RunLimits, RunRequest, SharedFolder};

use super::{CaseSetup, Supervisors};
use crate::BuiltProgram;

/// For the files that a program writes.
pub const SCRATCH_SPACE: Size = Size::mib(64);
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// Processes and threads together.
const MOST_TASKS: u32 = 256;
const MOST_OPEN_FILES: u32 = 256;
/// A program runs on past its limit, so that a borderline run can be told from a hopeless one. A busy neighbour on
/// the same physical core can slow a program by about this much.
const BORDERLINE_FACTOR: f64 = 1.5;
const BORDERLINE_EXTRA: Duration = Duration::from_millis(20);
/// How many wall limits a patient run may spend waiting for a core.
const PATIENCE_FACTOR: u32 = 20;
const HELPER_MEMORY: Size = Size::mib(2048);
const HELPER_OUTPUT: Size = Size::mib(512);
const HELPER_EXTRA_WALL: Duration = Duration::from_secs(1);

pub struct Execution<'a> {
    pub program: &'a BuiltProgram,
    /// What the run is judged by.
    pub limits: Limits,
    /// When the sandbox stops it.
    pub stop_at_cpu: Duration,
    pub stop_at_wall: Duration,
    pub patience: Patience,
    pub args: Vec<String>,
    pub shares: Vec<SharedFolder>,
    /// Symbolic links in the working folder, as name and target.
    pub links: Vec<(String, PathBuf)>,
    /// The program writes this file in place of standard output.
    pub output_file: Option<String>,
    pub case: CaseSetup,
    /// Set for a suite, whose limits on time hold for each test.
    pub laps: Option<LapRule>,
}

/// Whether time spent waiting for a core counts against the wall limit.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    WaitingCounts,
    WaitingIsFree,
}

impl Patience {
    fn free_waiting(self, wall: Duration) -> Duration {
        match self {
            Self::WaitingCounts => Duration::ZERO,
            Self::WaitingIsFree => wall * PATIENCE_FACTOR,
        }
    }
}

impl<'a> Execution<'a> {
    pub fn new(program: &'a BuiltProgram, limits: Limits, patience: Patience) -> Self {
        Self {
            program,
            limits,
            stop_at_cpu: cpu_to_stop_at(limits),
            stop_at_wall: limits.wall().0,
            patience,
            args: Vec::new(),
            shares: Vec::new(),
            links: Vec::new(),
            output_file: None,
            case: CaseSetup::default(),
            laps: None,
        }
    }

    /// For a problem's own programs, which are not racing the clock.
    pub fn of_helper(program: &'a BuiltProgram, time: Time) -> Self {
        let limits = Limits {
            time,
            memory: HELPER_MEMORY,
            output: HELPER_OUTPUT,
            ..Limits::default()
        };
        Self {
            stop_at_cpu: time.0,
            stop_at_wall: time.0 + HELPER_EXTRA_WALL,
            ..Self::new(program, limits, Patience::WaitingIsFree)
        }
    }

    /// Gives it the arguments and the files that a solution gets on this test.
    pub fn set_up_for_test(
        &mut self,
        problem: &Problem,
        test: &Test,
        supervisors: &Supervisors,
    ) -> Result<()> {
        self.args.clone_from(&test.args);
        // Of two files of the same name, the first stays.
        self.case.give(&test.data_files)?;
        self.case.give(&problem.data_files)?;
        if let Some(case) = &test.case {
            self.case.follow(case);
        }
        self.output_file.clone_from(&problem.output_file);
        if let Some(name) = &problem.input_file {
            self.links.push((name.clone(), "/dev/stdin".into()));
        }
        let Some(folder) = &test.files else {
            return Ok(());
        };
        let share = SharedFolder::read_only("files", &folder.canonicalize().reading(folder)?);
        for entry in fs::read_dir(folder).reading(folder)?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let target = supervisors.path_inside(&share).join(&name);
            self.links.push((name, target));
        }
        self.shares.push(share);
        Ok(())
    }

    /// How far waiting for a core may extend the wall limit.
    pub fn free_waiting(&self) -> Duration {
        self.patience.free_waiting(self.stop_at_wall)
    }

    /// What the sandbox is asked to do.
    pub fn request(&self, supervisors: &Supervisors) -> Rc<RunRequest> {
        let mut shared = self.program.request(self.sandbox_limits(), supervisors);
        let is_plain = self.args.is_empty() && self.shares.is_empty() && self.links.is_empty();
        if is_plain && self.laps.is_none() && self.case == CaseSetup::default() {
            return shared;
        }
        let request = Rc::make_mut(&mut shared);
        request.laps = self.laps;
        request.command.extend_from_slice(&self.args);
        request.shares.extend_from_slice(&self.shares);
        request.links.extend_from_slice(&self.links);
        self.case.apply_to(request);
        shared
    }

    fn sandbox_limits(&self) -> RunLimits {
        RunLimits {
            cpu: self.stop_at_cpu,
            wall: self.stop_at_wall,
            patience: self.free_waiting(),
            ..run_limits(self.limits, self.patience)
        }
    }
}

/// What the sandbox enforces on a student's run that is judged by these limits.
pub fn run_limits(limits: Limits, patience: Patience) -> RunLimits {
    RunLimits {
        cpu: cpu_to_stop_at(limits),
        wall: limits.wall().0,
        patience: patience.free_waiting(limits.wall().0),
        interval: SAMPLE_INTERVAL,
        memory_bytes: limits.memory.0,
        stack_bytes: limits.memory.0,
        output_bytes: limits.output.0,
        scratch_bytes: SCRATCH_SPACE.0,
        tasks: MOST_TASKS,
        open_files: MOST_OPEN_FILES,
    }
}

fn cpu_to_stop_at(limits: Limits) -> Duration {
    limits.time.0.mul_f64(BORDERLINE_FACTOR) + BORDERLINE_EXTRA
}
