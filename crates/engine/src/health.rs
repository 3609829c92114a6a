//! Proves toolchains by building and running a program of ours, and measures the machine.

use std::rc::Rc;
use std::time::{Instant, SystemTime};

use crate::compare::Rereadable;
use crate::execute::{Job, Run};
use crate::toolchain::Installed;
use crate::{Built, Engine, IsolationLevel, VERSION, files};
use judge_language::Language;
use judge_model::diagnosis::{Diagnosis, LanguageHealth, Timing, UnavailableLevel};
use judge_model::digest::Digest;
use judge_model::event::Event;
use judge_model::limits::Limits;
use judge_model::submission::{SourceFile, Submission};
use judge_model::text::escape_line;
use judge_model::units::Time;
use judge_model::verdict::rank;

const STARTUP_RUNS: usize = 3;
const TIMING_RUNS: usize = 10;
/// Needs no toolchain but the shell.
const FIXED_WORK: &str =
    "#!/bin/sh\ni=0\nwhile [ $i -lt 40000 ]; do i=$((i + 1)); done\necho hello\n";

fn milliseconds(run: &Run) -> f64 {
    run.facts.cpu.as_micros() as f64 / 1000.0
}

impl Engine {
    pub(crate) fn has_been_proven(&self, installed: &Installed) -> bool {
        installed.language.hello.is_none()
            || self
                .store
                .fact::<bool>(Digest::of(&(installed.key, "works")))
                .is_some()
    }

    /// Before a failure is held against a student, the toolchain must build and run a program of ours.
    pub(crate) async fn prove(&self, installed: &Rc<Installed>) -> Result<(), String> {
        let proof = async {
            if !self.has_been_proven(installed) {
                let hello = Box::pin(self.build_hello(installed, "")).await?;
                self.run_own(&hello).await?;
                self.store
                    .remember(Digest::of(&(installed.key, "works")), &true);
            }
            Ok(())
        };
        installed.works.get_or_init(|| proof).await.clone()
    }

    /// Blank lines in `ending` make it a source that the cache has not seen.
    async fn build_hello(&self, installed: &Rc<Installed>, ending: &str) -> Result<Built, String> {
        let language = &installed.language;
        let name = format!(
            "hello.{}",
            language.extensions.first().map_or("txt", String::as_str)
        );
        let text = format!(
            "{}\n{ending}",
            language.hello.as_deref().unwrap_or_default()
        );
        let submission = Submission {
            files: vec![SourceFile::new(name, text.as_bytes())],
            language: Some(language.name.clone()),
            ..Submission::default()
        };
        let source = self
            .languages
            .prepare(&submission)
            .map_err(|error| error.to_string())?
            .1;
        let built = self.build_unproven(installed.clone(), source).await?;
        match &built.artifact.note.failure {
            Some(reason) => Err(broken(
                installed,
                &format!("{reason}\n{}", built.messages()),
            )),
            None => Ok(built),
        }
    }

    async fn run_own(&self, program: &Built) -> Result<Run, String> {
        let allowance = program.installed.language.allowance();
        let limits = Limits {
            time: Time::millis(10_000),
            ..Limits::default()
        }
        .with(allowance);
        let job = Job {
            patient: true,
            ..Job::new(program, limits)
        };
        let _turn = self.pool.turn().await;
        let stdin = files::sealed(&mut std::io::empty()).map_err(|error| error.to_string())?;
        let (run, output) = self
            .execute(&job, &stdin)
            .await
            .map_err(|error| error.to_string())?;
        match rank(&run.facts, &limits) {
            Some((_, why)) => Err(broken(
                &program.installed,
                &format!("{why}\n{}", run.stderr_excerpt().lines.join("\n")),
            )),
            None => match output.head(200).map_err(|error| error.to_string())? {
                printed if printed.trim_ascii() == b"hello" => Ok(run),
                printed => Err(broken(
                    &program.installed,
                    &format!("printed \"{}\"", escape_line(printed)),
                )),
            },
        }
    }

    /// Does one thing at a time, so that the measurements do not disturb each other.
    pub async fn diagnose(&self) -> Diagnosis {
        let mut languages = Vec::new();
        let compiled = || {
            self.languages
                .all()
                .iter()
                .filter(|language| !language.extensions.is_empty())
        };
        (self.events)(Event::Planned(compiled().count() + 1));
        for language in compiled() {
            (self.events)(Event::Activity(language.title.clone()));
            let allowance = language.allowance();
            let mut health = LanguageHealth {
                name: language.name.clone(),
                extra_time_ms: allowance.extra_time.as_millis(),
                extra_memory_bytes: allowance.extra_memory.0,
                ..LanguageHealth::default()
            };
            health.problem = self.examine_toolchain(language, &mut health).await.err();
            languages.push(health);
            (self.events)(Event::Finished(1));
        }
        let mut weaknesses = self.pool.weaknesses.clone();
        weaknesses.extend(
            (self.level() == IsolationLevel::None)
                .then(|| "programs can do all that you can".to_owned()),
        );
        let unavailable = |(level, reason): &(IsolationLevel, String)| UnavailableLevel {
            level: level.name(),
            reason: reason.clone(),
            remedy: level.remedy(),
        };
        Diagnosis {
            judge_version: VERSION,
            isolation: self.level().name(),
            unavailable: self.pool.passed_over.iter().map(unavailable).collect(),
            weaknesses,
            jobs: self.jobs(),
            cache: self.store.root().display().to_string(),
            languages,
            timing: self.steadiness().await,
        }
    }

    async fn examine_toolchain(
        &self,
        language: &Language,
        health: &mut LanguageHealth,
    ) -> Result<(), String> {
        let installed = self.installed(language).await?;
        (health.path, health.version) = (
            Some(installed.toolchain.path.clone()),
            Some(installed.toolchain.version.clone()),
        );
        if language.hello.is_none() {
            return Ok(());
        }
        // The first build may include work that is done only once.
        self.build_hello(&installed, "").await?;
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_micros();
        let (started, blanks) = (
            Instant::now(),
            format!("{now:b}").replace('0', " \n").replace('1', "\n"),
        );
        let hello = self.build_hello(&installed, &blanks).await?;
        health.compile_ms = Some(started.elapsed().as_millis() as f64);
        for _ in 0..STARTUP_RUNS {
            let run = self.run_own(&hello).await?;
            health.startup_ms = Some(
                health
                    .startup_ms
                    .map_or(milliseconds(&run), |best| best.min(milliseconds(&run))),
            );
            health.startup_memory_bytes = Some(run.facts.memory.0);
        }
        Ok(())
    }

    async fn steadiness(&self) -> Option<Timing> {
        let files = vec![SourceFile::new("work", FIXED_WORK.as_bytes())];
        let program = self
            .build(&Submission {
                files,
                ..Submission::default()
            })
            .await
            .ok()?;
        let mut times = Vec::new();
        for _ in 0..TIMING_RUNS {
            times.push(milliseconds(&self.run_own(&program).await.ok()?));
        }
        Timing::of(times)
    }
}

fn broken(installed: &Installed, why: &str) -> String {
    let (title, path) = (&installed.language.title, &installed.toolchain.path);
    format!(
        "the {title} toolchain at {path} does not work: a correct program {}",
        why.trim_end()
    )
}
