//! Calls a checker or an interactor in its convention, and reads its answer.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use judge_sandbox::{SharedFolder, StopReason};
use tempfile::TempDir;

use crate::check::Ruling;
use crate::compare::TestFile;
use crate::execute::{Job, Run};
use crate::{Built, Engine, files};
use judge_model::error::{Error, FileContext, Result};
use judge_model::problem::{Checker, Convention, PartScores, Problem, Test};
use judge_model::score::Credit;
use judge_model::text::escape_to_width;
use judge_model::verdict::{ProgramExit, Verdict, rank};

const MESSAGE_COLUMNS: usize = 200;

/// The files of one call: copies that the referee can read, and a folder in which it can write.
pub struct Desk {
    folder: TempDir,
}

impl Desk {
    fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    fn feedback(&self) -> PathBuf {
        self.folder.path().join("feedback")
    }

    pub fn open(&self, name: &str) -> Option<File> {
        files::left_behind(&self.feedback().join(name))
    }

    fn read(&self, name: &str) -> Option<String> {
        let mut bytes = Vec::new();
        self.open(name)?
            .take(16 * 1024)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(String::from_utf8_lossy(&bytes).trim().to_owned())
    }
}

impl Engine {
    pub(crate) async fn desk(&self, problem: &Problem, test: &Test) -> Result<Desk> {
        let desk = Desk {
            folder: self.workspace.folder()?,
        };
        [desk.data(), desk.feedback()]
            .iter()
            .try_for_each(fs::create_dir)
            .writing(desk.folder.path())?;
        for (name, path) in [
            ("input", Some(&test.input)),
            ("answer", test.answer.as_ref()),
        ] {
            let path = path.map_or(Path::new("/dev/null"), PathBuf::as_path);
            let file = TestFile::open(path, problem.raw_tests).reading(path)?;
            files::write_copy(file, &desk.data().join(name)).await?;
        }
        Ok(desk)
    }

    pub(crate) fn referee_job<'a>(
        &self,
        problem: &Problem,
        test: &Test,
        referee: &'a (Checker, Rc<Built>),
        desk: &Desk,
        interactive: bool,
    ) -> Job<'a> {
        let shares = vec![
            SharedFolder::read_only("data", &desk.data()),
            SharedFolder::writable("feedback", &desk.feedback()),
        ];
        let path = |share: usize, name: &str| {
            format!(
                "{}/{name}",
                shares[share]
                    .path_inside(self.level().isolation())
                    .display()
            )
        };
        let args = match referee.0.convention {
            Convention::Icpc => [path(0, "input"), path(0, "answer"), path(1, "")],
            Convention::Testlib => [
                path(0, "input"),
                path(usize::from(interactive), "output"),
                path(0, "answer"),
            ],
        };
        let args = [&args[..], &test.checker_args].concat();
        Job {
            args,
            shares,
            ..Job::helper(&referee.1, problem.helper_time)
        }
    }

    pub(crate) async fn ask_checker(
        &self,
        problem: &Problem,
        test: &Test,
        checker: &(Checker, Rc<Built>),
        output: &File,
    ) -> Result<Ruling> {
        let desk = self.desk(problem, test).await?;
        let stdin = files::reopen(output).writing(desk.folder.path())?;
        if checker.0.convention == Convention::Testlib {
            let copy = stdin.try_clone().writing(desk.folder.path())?;
            files::write_copy(TestFile::new(copy, true), &desk.data().join("output")).await?;
        }
        let job = self.referee_job(problem, test, checker, &desk, false);
        let _turn = self.pool.turn().await;
        let (run, _) = self.execute(&job, &stdin).await?;
        read_ruling("checker", &checker.0, test, &job, &run, &desk)
    }
}

/// Anything but a clear answer is a judge error.
pub fn read_ruling(
    role: &str,
    referee: &Checker,
    test: &Test,
    job: &Job<'_>,
    run: &Run,
    desk: &Desk,
) -> Result<Ruling> {
    let said = run.stderr.trim();
    let broken = |what: &str| {
        let last_words = said
            .lines()
            .last()
            .filter(|_| run.facts.crash.is_none())
            .map(|line| format!(" ({})", escape_to_width(line, MESSAGE_COLUMNS)))
            .unwrap_or_default();
        Error::judge(format!(
            "the {role} {} {what}{last_words}",
            referee.program.name()
        ))
    };
    // A runtime reports an uncaught exception with exit code 1, which testlib would read as a wrong answer.
    let code = match run.facts.exit {
        ProgramExit::Code(code)
            if run.outcome.stop.is_none() && (run.facts.crash.is_none() || code >= 42) =>
        {
            code
        }
        _ if matches!(
            run.outcome.stop,
            Some(StopReason::Wall | StopReason::Cancelled)
        ) =>
        {
            return Err(broken("hung"));
        }
        _ => {
            return Err(broken(
                &rank(&run.facts, &job.limits)
                    .map(|(_, reason)| reason)
                    .unwrap_or_default(),
            ));
        }
    };
    let number = |text: &str| {
        text.split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()
            .filter(|value| value.is_finite() && *value >= 0.0)
    };
    let part = |text: &str, unit| {
        number(text)
            .map(|value| (value, unit))
            .ok_or_else(|| broken("gave a score that is no number"))
    };
    let mut message = said.to_owned();
    let (accepted, score) = match (referee.convention, code) {
        (Convention::Icpc, 42 | 43) => {
            let notes = ["teammessage.txt", "judgemessage.txt"]
                .iter()
                .filter_map(|name| desk.read(name));
            message = notes
                .chain([message])
                .find(|note| !note.is_empty())
                .unwrap_or_default();
            let score = match (desk.read("score_multiplier.txt"), desk.read("score.txt")) {
                (Some(text), _) => Some(part(&text, PartScores::Fraction)?),
                (None, Some(text)) => Some(part(&text, referee.part_scores)?),
                (None, None) => None,
            };
            if code == 43 && score.is_some_and(|(value, _)| value > 0.0) {
                return Err(broken("rejected the output but gave it a score"));
            }
            (code == 42, score.filter(|_| code == 42))
        }
        (Convention::Icpc, _) => {
            return Err(broken(&format!(
                "exited with {code}, where 42 accepts and 43 rejects"
            ))
            .help("for testlib's exit codes, set convention = \"testlib\" in problem.toml"));
        }
        (Convention::Testlib, _) if said.starts_with("partially correct (") => (
            true,
            Some(part(
                said.split(['(', ')']).nth(1).unwrap_or_default(),
                PartScores::Percent,
            )?),
        ),
        (Convention::Testlib, 0) => (true, None),
        (Convention::Testlib, 1 | 2 | 4 | 8) => (false, None),
        (Convention::Testlib, 7) => (
            true,
            Some(part(
                said.trim_start_matches("points"),
                referee.part_scores,
            )?),
        ),
        (Convention::Testlib, 3) => return Err(broken("reported a failure of its own")),
        (Convention::Testlib, _) => {
            return Err(broken(&format!("exited with the unknown code {code}")));
        }
    };
    let message = escape_to_width(
        message.split_whitespace().collect::<Vec<_>>().join(" "),
        MESSAGE_COLUMNS,
    );
    let share = match score.filter(|_| referee.part_scores != PartScores::Unused) {
        Some((points, PartScores::Points))
            if test.full_score.is_some_and(|full| points <= full) =>
        {
            points / test.full_score.unwrap_or(points)
        }
        Some((points, PartScores::Points)) => {
            return Ok(Ruling {
                credit: Credit::Points(points),
                ..Ruling::new(Verdict::Accepted, message)
            });
        }
        Some((percent, PartScores::Percent)) => percent / 100.0,
        Some((fraction, PartScores::Fraction)) => fraction,
        None | Some((_, PartScores::Unused)) => f64::from(u8::from(accepted)),
    };
    let (verdict, fallback) = match share {
        1.0 => (Verdict::Accepted, String::new()),
        0.0 => (
            Verdict::WrongAnswer,
            format!("the {role} rejected the output"),
        ),
        0.0..1.0 => (
            Verdict::Partial,
            format!("the {role} gave {:.0}% of the points", share * 100.0),
        ),
        _ => {
            return Err(broken("gave more than full marks")
                .help("a part score is a share from 0 to 1, unless part-scores in problem.toml says \"percent\" or \"points\""));
        }
    };
    Ok(Ruling {
        credit: Credit::Share(share),
        ..Ruling::new(
            verdict,
            if message.is_empty() {
                fallback
            } else {
                message
            },
        )
    })
}
