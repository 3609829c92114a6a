//! Runs a built program once, and turns what the sandbox saw into facts.

use std::cell::RefCell;
use std::fs::File;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use judge_sandbox::{Ending, RunOutcome, RunRequest, SharedFolder, Stdout, StopReason};

use crate::{Built, Engine, IsolationLevel, files};
use judge_model::error::{Error, FileContext, Result};
use judge_model::evidence::Excerpt;
use judge_model::limits::Limits;
use judge_model::problem::{Problem, Test};
use judge_model::units::{Size, Time};
use judge_model::verdict::{Overrun, ProgramExit, RunFacts, rank};

pub const SCRATCH_FOR_RUNS: Size = Size::mib(64);
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
const TASKS: u32 = 256;
const OPEN_FILES: u32 = 256;
/// A program runs on past its limit, so that a borderline run can be told from a hopeless one. A busy neighbour on
/// the same physical core can slow a program by about this much.
const BORDERLINE_FACTOR: f64 = 1.5;
const BORDERLINE_EXTRA: Duration = Duration::from_millis(20);
/// How many wall limits a patient run may spend waiting for a core.
pub const PATIENCE: u32 = 20;
const STDERR_LINES: usize = 8;

/// One run of a program.
pub struct Job<'a> {
    pub program: &'a Built,
    pub limits: Limits,
    pub args: Vec<String>,
    pub shares: Vec<SharedFolder>,
    pub links: Vec<(String, PathBuf)>,
    /// The program writes this file in place of standard output.
    pub output_file: Option<String>,
    /// Time spent waiting for a core does not count against the wall limit.
    pub patient: bool,
    /// When it is stopped.
    pub cpu: Duration,
    pub wall: Duration,
}

/// A program's command line and environment are the same on every test, and cost much of a short run to work out.
pub type LastRequest = RefCell<Option<Rc<RunRequest>>>;

pub struct Run {
    pub facts: RunFacts,
    pub outcome: RunOutcome,
    /// Standard error, with our paths and file names taken out.
    pub stderr: String,
}

/// A helper's run: a generator's, a validator's, or the reference's when it gives an answer.
pub struct Produced {
    pub output: File,
    pub exit: ProgramExit,
    /// What went wrong, if it crashed, passed a limit or did not exit with 0.
    pub failure: Option<String>,
    /// It passed a limit.
    pub stopped: bool,
    pub crash: Option<String>,
    pub stderr: String,
}

impl<'a> Job<'a> {
    pub fn new(program: &'a Built, limits: Limits) -> Self {
        Self {
            program,
            limits,
            args: Vec::new(),
            shares: Vec::new(),
            links: Vec::new(),
            output_file: None,
            patient: false,
            cpu: limits.time.0.mul_f64(BORDERLINE_FACTOR) + BORDERLINE_EXTRA,
            wall: limits.wall().0,
        }
    }

    /// Adds the arguments and the files that a solution gets on this test.
    pub fn solving(
        mut self,
        problem: &Problem,
        test: &Test,
        level: IsolationLevel,
    ) -> Result<Self> {
        (self.args, self.output_file) = (test.args.clone(), problem.output_file.clone());
        self.links.extend(
            problem
                .input_file
                .clone()
                .map(|name| (name, "/dev/stdin".into())),
        );
        if let Some(folder) = &test.files {
            let share = SharedFolder::read_only("files", &folder.canonicalize().reading(folder)?);
            for entry in std::fs::read_dir(folder).reading(folder)?.flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                self.links.push((
                    name.clone(),
                    share.path_inside(level.isolation()).join(name),
                ));
            }
            self.shares.push(share);
        }
        Ok(self)
    }

    /// For a problem's own programs, which are not racing the clock.
    pub fn helper(program: &'a Built, time: Time) -> Self {
        let limits = Limits {
            time,
            memory: Size::mib(2048),
            output: Size::mib(512),
            ..Limits::default()
        };
        Self {
            patient: true,
            cpu: time.0,
            wall: time.0 + Duration::from_secs(1),
            ..Self::new(program, limits)
        }
    }

    fn sandbox_limits(&self) -> judge_sandbox::RunLimits {
        judge_sandbox::RunLimits {
            cpu: self.cpu,
            wall: self.wall,
            patience: if self.patient {
                self.wall * PATIENCE
            } else {
                Duration::ZERO
            },
            interval: SAMPLE_INTERVAL,
            memory_bytes: self.limits.memory.0,
            stack_bytes: self.limits.memory.0,
            output_bytes: self.limits.output.0,
            scratch_bytes: SCRATCH_FOR_RUNS.0,
            tasks: TASKS,
            open_files: OPEN_FILES,
        }
    }
}

impl Run {
    pub fn stderr_excerpt(&self) -> Excerpt {
        // These runtimes put the cause first and a long trace after it.
        let cause = self
            .facts
            .crash
            .as_ref()
            .and_then(|crash| self.stderr.rfind(crash.trim_end_matches('…')));
        let from_cause =
            cause.map(|at| &self.stderr[self.stderr[..at].rfind('\n').map_or(0, |end| end + 1)..]);
        match from_cause.filter(|rest| rest.lines().count() > STDERR_LINES) {
            Some(rest) => {
                let start: Vec<&str> = rest.lines().take(STDERR_LINES).collect();
                Excerpt::tail(start.join("\n").as_bytes(), STDERR_LINES, false)
            }
            None => Excerpt::tail(
                self.stderr.as_bytes(),
                STDERR_LINES,
                self.outcome.stderr.omitted > 0,
            ),
        }
    }

    /// The wall limit ended it, but for much of that time it had no core.
    pub fn was_starved(&self) -> bool {
        self.outcome.stop == Some(StopReason::Wall)
            && (self.outcome.waiting > self.outcome.wall / 10 || self.outcome.disturbed)
    }
}

impl Engine {
    pub(crate) fn request(&self, job: &Job<'_>) -> Rc<RunRequest> {
        let limits = job.sandbox_limits();
        let mut last = job.program.last_request.borrow_mut();
        last.take_if(|request| request.limits != limits);
        let mut request = last
            .get_or_insert_with(|| Rc::new(self.plain_request(job.program, limits)))
            .clone();
        if !(job.args.is_empty() && job.shares.is_empty() && job.links.is_empty()) {
            let request = Rc::make_mut(&mut request);
            request.command.extend_from_slice(&job.args);
            request.shares.extend_from_slice(&job.shares);
            request.links.extend_from_slice(&job.links);
        }
        request
    }

    fn plain_request(&self, program: &Built, limits: judge_sandbox::RunLimits) -> RunRequest {
        let Built {
            installed,
            source,
            artifact,
            prepared,
            ..
        } = program;
        let isolation = self.level().isolation();
        let home = SharedFolder::read_only("program", &artifact.dir);
        let dir = home.path_inside(isolation);
        let memory = Size(limits.memory_bytes);
        let heap = Size(
            memory
                .0
                .saturating_sub(installed.language.allowance().extra_memory.0)
                .max(memory.0 / 16),
        );
        let mut values = installed.values(&dir);
        values
            .set("main", dir.join(&source.main).display())
            .set("class", &source.class)
            .set_memory(memory, heap);
        values.set_list(
            "sources",
            source
                .compiled
                .iter()
                .map(|path| dir.join(path).display().to_string())
                .collect(),
        );
        let prepared = prepared
            .as_ref()
            .map(|dir| SharedFolder::read_only("prepared", dir));
        if let Some(share) = &prepared {
            values.set("prepared", share.path_inside(isolation).display());
        }
        RunRequest {
            command: installed.command(&installed.recipe.run.0, &values),
            env: installed.env(&values, false),
            toolchain: installed.exposed.clone(),
            // A supervisor keeps the first shares mounted for as long as they stay the same.
            shares: prepared.into_iter().chain([home]).collect(),
            cwd: None,
            links: Vec::new(),
            limits,
        }
    }

    /// Call this during a turn. If the supervisor dies, another one repeats the run.
    pub(crate) async fn execute(&self, job: &Job<'_>, stdin: &File) -> Result<(Run, File)> {
        let attempt = async |stdin: &File| {
            let (mut request, mut output) = (
                self.request(job),
                files::output(job.limits.output, self.workspace.path())?,
            );
            let folder = job
                .output_file
                .as_ref()
                .map(|_| self.workspace.folder())
                .transpose()?;
            if let Some((name, folder)) = job.output_file.as_ref().zip(folder.as_ref()) {
                let (request, share) = (
                    Rc::make_mut(&mut request),
                    SharedFolder::writable("output", folder.path()),
                );
                request.links.push((
                    name.clone(),
                    share.path_inside(self.level().isolation()).join("output"),
                ));
                request.shares.push(share);
            }
            let running = self.pool.run(
                &request,
                stdin.as_fd(),
                Stdout::File(output.as_fd()),
                std::future::pending(),
            );
            let run = self.interpret(job, running.await.map_err(Error::judge)?)?;
            if let Some(folder) = folder {
                output = files::left_behind(&folder.path().join("output"))
                    .map_or_else(|| files::sealed(&mut std::io::empty()), Ok)
                    .writing(folder.path())?;
            }
            Ok((run, output))
        };
        match attempt(stdin).await {
            Err(_) => attempt(&files::reopen(stdin).writing(self.workspace.path())?).await,
            finished => finished,
        }
    }

    pub(crate) fn interpret(&self, job: &Job<'_>, outcome: RunOutcome) -> Result<Run> {
        if job.patient
            && outcome.stop == Some(StopReason::Wall)
            && outcome.waiting >= job.wall * PATIENCE
        {
            return Err(
                Error::judge("the machine is too busy to give the program a fair run")
                    .help("try again when it is quieter"),
            );
        }
        let language = &job.program.installed.language;
        let captured = &outcome.stderr;
        let gap: &[u8] = if captured.omitted > 0 { b"\n" } else { b"" };
        let mut stderr =
            String::from_utf8_lossy(&[&captured.head, gap, &captured.tail].concat()).into_owned();
        if !stderr.is_empty() {
            let dir = SharedFolder::read_only("program", &job.program.artifact.dir)
                .path_inside(self.level().isolation());
            stderr = job
                .program
                .source
                .undisguise(&stderr.replace(&format!("{}/", dir.display()), ""));
        }
        let exit = match outcome.ending {
            Ending::Exited(code) => ProgramExit::Code(code),
            Ending::Signaled(signal) => ProgramExit::Signal(signal),
        };
        let complained = exit != ProgramExit::Code(0) && !stderr.is_empty();
        let facts = RunFacts {
            exit,
            overrun: match outcome.stop {
                Some(StopReason::Wall) => Some(Overrun::Wall),
                Some(StopReason::Output) => Some(Overrun::Output),
                Some(StopReason::Scratch) => Some(Overrun::FileBytes(SCRATCH_FOR_RUNS)),
                Some(StopReason::Entries(most)) => Some(Overrun::Files(most)),
                Some(StopReason::OpenFiles(most)) => Some(Overrun::OpenFiles(most)),
                Some(StopReason::Tasks) => Some(Overrun::Processes),
                Some(StopReason::Cpu | StopReason::Memory | StopReason::Cancelled) | None => None,
            },
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: Size(outcome.peak_memory_bytes),
            crash: complained.then(|| language.crash_in(&stderr)).flatten(),
            out_of_memory: complained
                && language
                    .out_of_memory
                    .as_ref()
                    .is_some_and(|said| said.regex().is_match(&stderr)),
        };
        Ok(Run {
            facts,
            outcome,
            stderr,
        })
    }

    /// Runs one of a problem's own programs on a test's input, or on nothing. Without `args`, it runs as a solution.
    pub async fn produce(
        &self,
        program: &Built,
        problem: &Problem,
        args: Option<&[String]>,
        test: Option<&Test>,
    ) -> Result<Produced> {
        let job = Job {
            args: args.unwrap_or_default().to_vec(),
            ..Job::helper(program, problem.helper_time)
        };
        let job = match test.filter(|_| args.is_none()) {
            Some(test) => job.solving(problem, test, self.level())?,
            None => job,
        };
        let _turn = self.pool.turn().await;
        let stdin = match test {
            Some(test) => files::test_input(&test.input, problem.raw_tests).await?,
            None => files::sealed(&mut std::io::empty()).writing(self.workspace.path())?,
        };
        let (run, output) = self.execute(&job, &stdin).await?;
        let failure = rank(&run.facts, &job.limits).map(|(_, reason)| reason);
        let (stopped, crash) = (run.outcome.stop.is_some(), run.facts.crash.clone());
        Ok(Produced {
            output,
            exit: run.facts.exit,
            failure,
            stopped,
            crash,
            stderr: run.stderr_excerpt().lines.join("\n"),
        })
    }
}
