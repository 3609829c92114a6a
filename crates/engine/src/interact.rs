//! Runs a program against an interactor, relaying between them so that we count, record and never deadlock.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::rc::Rc;

use judge_sandbox::{RunOutcome, Stdout};
use tokio::net::unix::pipe::{Receiver, Sender};
use tokio::sync::Notify;

use crate::check::Ruling;
use crate::execute::{Job, PATIENCE, Run};
use crate::pool::Turn;
use crate::referee::{Desk, read_ruling};
use crate::trial::Trial;
use crate::{Built, Engine, files};
use judge_model::error::{Error, FileContext, Result};
use judge_model::evidence::Excerpt;
use judge_model::problem::{Checker, Convention};
use judge_model::text::escape_to_width;
use judge_model::verdict::{Overrun, Verdict, rank};

const TRANSCRIPT_LINES: usize = 12;
const MOST_PENDING_BYTES: usize = 16 << 20;
const KEPT_LINE_BYTES: usize = 256;

/// The last lines said in each direction, in the order that they began.
#[derive(Default)]
struct Transcript {
    lines: VecDeque<(char, Vec<u8>)>,
    cut: bool,
}

impl Transcript {
    fn record(&mut self, speaker: char, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self
                .lines
                .back()
                .is_none_or(|(last, line)| *last != speaker || line.ends_with(b"\n"))
            {
                self.lines.push_back((speaker, Vec::new()));
            }
            if let Some((_, line)) = self.lines.back_mut() {
                line.extend(
                    piece
                        .iter()
                        .take(KEPT_LINE_BYTES.saturating_sub(line.len())),
                );
                line.extend(
                    piece
                        .last()
                        .filter(|&&last| last == b'\n' && !line.ends_with(b"\n"))
                        .copied(),
                );
            }
            if self.lines.len() > TRANSCRIPT_LINES {
                self.cut = self.lines.pop_front().is_some();
            }
        }
    }

    fn excerpt(&self) -> Excerpt {
        let lines = self.lines.iter().map(|(speaker, line)| {
            format!("{speaker} {}", escape_to_width(line.trim_ascii_end(), 70))
        });
        Excerpt {
            lines: lines.collect(),
            cut: self.cut,
        }
    }
}

/// One party's standard input and output, and our ends of them.
fn pipes() -> io::Result<([OwnedFd; 2], Sender, Receiver)> {
    let ((stdin, to_party), (from_party, stdout)) = (io::pipe()?, io::pipe()?);
    Ok((
        [stdin.into(), stdout.into()],
        Sender::from_owned_fd(to_party.into())?,
        Receiver::from_owned_fd(from_party.into())?,
    ))
}

/// Reads far ahead and to the end, so that no writer gets SIGPIPE or blocks unless it floods. Returns whether the
/// writer passed `limit`.
async fn relay(from: Receiver, to: Sender, limit: u64, mut record: impl FnMut(&[u8])) -> bool {
    let (mut pending, mut total, mut open) = (VecDeque::new(), 0, true);
    let mut buffer = vec![0; 64 * 1024];
    while open || !pending.is_empty() {
        tokio::select! {
            biased;
            _ = to.writable(), if !pending.is_empty() => match to.try_write(pending.as_slices().0) {
                Ok(count) => drop(pending.drain(..count)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(_) => pending.clear(),
            },
            _ = from.readable(), if open && pending.len() < MOST_PENDING_BYTES => match from.try_read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Ok(0) | Err(_) => open = false,
                Ok(count) => {
                    total += count as u64;
                    if total > limit {
                        return true;
                    }
                    record(&buffer[..count]);
                    pending.extend(&buffer[..count]);
                }
            },
        }
    }
    false
}

impl Engine {
    pub(crate) async fn interact(
        &self,
        trial: &Trial<'_>,
        job: &Job<'_>,
        interactor: &(Checker, Rc<Built>),
        turn: Turn<'_>,
    ) -> Result<(Run, Ruling, File)> {
        let mut desk = self.desk(&trial.exam.problem, trial.test).await?;
        let (run, mut ruling) = match self.converse(trial, job, interactor, &desk).await {
            Ok(finished) => finished,
            // A supervisor may have died.
            Err(_) => {
                desk = self.desk(&trial.exam.problem, trial.test).await?;
                self.converse(trial, job, interactor, &desk).await?
            }
        };
        drop(turn);
        // A testlib interactor may leave the decision to the checker, which reads what it wrote.
        let has_checker = !trial.exam.problem.checkers.is_empty()
            && interactor.0.convention == Convention::Testlib;
        let written = desk
            .open("output")
            .map_or_else(|| files::sealed(&mut io::empty()), Ok)
            .writing(self.workspace.path())?;
        if ruling.verdict == Verdict::Accepted && has_checker {
            let transcript = ruling.evidence.transcript;
            ruling = self.check(trial.exam, trial.test, &written).await?;
            ruling.evidence.transcript = transcript;
        }
        Ok((run, ruling, written))
    }

    /// An error is the sandbox's. The interactor's own failure is a ruling of `JE`.
    async fn converse(
        &self,
        trial: &Trial<'_>,
        job: &Job<'_>,
        interactor: &(Checker, Rc<Built>),
        desk: &Desk,
    ) -> Result<(Run, Ruling)> {
        let mut host = self.referee_job(&trial.exam.problem, trial.test, interactor, desk, true);
        // It waits for the program, whose own wall limit ends a deadlock; only then does its time start to run out.
        let host_wall = host.wall;
        host.wall += job.wall * if job.patient { 1 + PATIENCE } else { 1 };
        let (program_stdio, to_program, from_program) = pipes().writing(self.workspace.path())?;
        let (host_stdio, to_host, from_host) = pipes().writing(self.workspace.path())?;
        let (transcript, stop_program, program_ended) = (
            RefCell::new(Transcript::default()),
            Notify::new(),
            Notify::new(),
        );
        let (program_is_running, program_was_stopped) = (Cell::new(true), Notify::new());

        // Each party's pipe ends stay open until its run is over, so the other learns of its end only after we do.
        let play = async |job: &Job<'_>,
                          [stdin, stdout]: [OwnedFd; 2],
                          cancel: &mut (dyn Future<Output = ()> + Unpin)| {
            let outcome: RunOutcome = self
                .pool
                .run(
                    &self.request(job),
                    stdin.as_fd(),
                    Stdout::Pipe(stdout.as_fd()),
                    cancel,
                )
                .await
                .map_err(Error::judge)?;
            self.interpret(job, outcome)
        };
        let program = async {
            let run = play(job, program_stdio, &mut Box::pin(stop_program.notified())).await;
            program_is_running.set(false);
            program_ended.notify_one();
            if !run.as_ref().is_ok_and(|run| run.outcome.stop.is_none()) {
                program_was_stopped.notify_one();
            }
            run
        };
        let hosting = async {
            let mut overdue = Box::pin(async {
                program_ended.notified().await;
                tokio::time::sleep(host_wall).await;
            });
            let run = play(&host, host_stdio, &mut overdue).await;
            let ruling = run
                .map(|run| read_ruling("interactor", &interactor.0, trial.test, &host, &run, desk));
            let rejected_first = program_is_running.get()
                && !matches!(&ruling, Ok(Ok(ruling)) if ruling.verdict != Verdict::WrongAnswer);
            if rejected_first {
                stop_program.notify_one();
            }
            (ruling, rejected_first)
        };
        let inward = relay(from_host, to_program, host.limits.output.0, |bytes| {
            transcript.borrow_mut().record('<', bytes)
        });
        let outward = async {
            // The package formats limit what a program prints, but not what it says to an interactor.
            let limit = if trial.exam.problem.limits_as_written {
                u64::MAX
            } else {
                job.limits.output.0
            };
            let relaying = relay(from_program, to_host, limit, |bytes| {
                transcript.borrow_mut().record('>', bytes)
            });
            // The interactor need not work through what a program that was stopped had piled up.
            let flooded = tokio::select! {
                biased;
                flooded = relaying => flooded,
                () = program_was_stopped.notified() => false,
            };
            if flooded {
                stop_program.notify_one();
            }
            flooded
        };
        let (run, (ruling, rejected_first), _, flooded) =
            tokio::join!(program, hosting, inward, outward);
        let mut run = run?;
        run.facts.overrun = if flooded {
            Some(Overrun::Output)
        } else {
            run.facts.overrun
        };
        let mut ruling = match (ruling?, rank(&run.facts, &job.limits)) {
            (Err(error), _) => Ruling::new(Verdict::JudgeError, error.to_string()),
            (Ok(_), Some((verdict, message))) if flooded || !rejected_first => {
                Ruling::new(verdict, message)
            }
            (Ok(ruling), _) => ruling,
        };
        if run.facts.overrun == Some(Overrun::Wall) {
            ruling.evidence.hint = Some(
                "Both sides were waiting. Does the program flush its output after each line?"
                    .to_owned(),
            );
        }
        ruling.evidence.transcript = transcript.borrow().excerpt();
        Ok((run, ruling))
    }
}
