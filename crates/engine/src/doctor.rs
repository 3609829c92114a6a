//! Tries every toolchain and measures the machine, for `judge doctor`.

use std::collections::BTreeMap;
use std::time::{Instant, SystemTime};

use judge_language::{Frameworks, Language};
use judge_model::diagnosis::{Diagnosis, FrameworkHealth, LanguageHealth, Timing};
use judge_model::fault::Fault;
use judge_model::isolation::IsolationLevel;
use judge_model::problem::Problem;
use judge_model::submission::{SourceFile, Submission};

use crate::{Builder, Engine, LanguageSet, VERSION};

const STARTUP_RUNS: usize = 3;
const TIMING_RUNS: usize = 10;
/// Needs no toolchain but the shell.
const FIXED_WORK: &str =
    "#!/bin/sh\ni=0\nwhile [ $i -lt 40000 ]; do i=$((i + 1)); done\necho hello\n";

/// Tries each toolchain, and then times the machine. It does one thing at a time, so that the measurements do not
/// disturb each other.
pub async fn diagnose(engine: &Engine, set: &LanguageSet) -> Diagnosis {
    let languages = languages_with_toolchains(set);
    // The last step is the timing.
    engine.events.planned(languages.len() + 1);
    let mut healths = Vec::new();
    for language in languages {
        engine.events.activity(&language.title);
        healths.push(language_health(&engine.builder, set, language).await);
        engine.events.finished(1);
    }
    let mut weaknesses = engine.supervisors.weaknesses.clone();
    if engine.isolation() == IsolationLevel::None {
        weaknesses.push("programs can do all that you can".to_owned());
    }
    Diagnosis {
        judge_version: VERSION,
        isolation: engine.isolation(),
        unavailable: engine.supervisors.unavailable_levels.clone(),
        weaknesses,
        jobs: engine.parallel_runs(),
        cache: engine.cache.root().display().to_string(),
        languages: healths,
        frameworks: framework_healths(&engine.builder, set).await,
        timing: time_fixed_work(&engine.builder, set).await,
    }
}

/// Only looks for each framework, since some take long to prepare. Grading tries one on the reference.
async fn framework_healths(builder: &Builder, set: &LanguageSet) -> Vec<FrameworkHealth> {
    let mut healths = Vec::new();
    for framework in &Frameworks::built_in().all {
        let finding = async {
            builder
                .toolchains
                .find(set, &framework.as_installed(&set.languages)?)
                .await
        };
        let mut health = FrameworkHealth {
            name: framework.name.clone(),
            comes_with_problems: framework.comes_with_problems(),
            ..FrameworkHealth::default()
        };
        match finding.await {
            Ok(toolchain) => {
                health.path.clone_from(&toolchain.found.framework_path);
                health
                    .version
                    .clone_from(&toolchain.found.framework_version);
            }
            Err(fault) => health.problem = Some(fault),
        }
        healths.push(health);
    }
    healths
}

/// The version line of each toolchain that is installed, by language.
pub async fn toolchain_versions(engine: &Engine, set: &LanguageSet) -> BTreeMap<String, String> {
    let mut versions = BTreeMap::new();
    for language in languages_with_toolchains(set) {
        if let Ok(toolchain) = engine.builder.toolchains.find(set, language).await {
            versions.insert(language.name.clone(), toolchain.found.version.clone());
        }
    }
    versions
}

/// Ready executables and scripts have no extension, and no toolchain to try.
pub(crate) fn languages_with_toolchains(set: &LanguageSet) -> Vec<&Language> {
    let mut languages: Vec<&Language> = set.languages.all().iter().collect();
    languages.retain(|language| !language.extensions.is_empty());
    languages
}

async fn language_health(
    builder: &Builder,
    set: &LanguageSet,
    language: &Language,
) -> LanguageHealth {
    let allowance = language.allowance();
    let mut health = LanguageHealth {
        name: language.name.clone(),
        extra_time_ms: allowance.extra_time.as_millis(),
        extra_memory_bytes: allowance.extra_memory.0,
        ..LanguageHealth::default()
    };
    if let Err(fault) = measure_toolchain(builder, set, language, &mut health).await {
        health.problem = Some(fault);
    }
    health
}

/// Fills in `health` as far as it gets.
async fn measure_toolchain(
    builder: &Builder,
    set: &LanguageSet,
    language: &Language,
    health: &mut LanguageHealth,
) -> Result<(), Fault> {
    let toolchain = builder.toolchains.find(set, language).await?;
    health.path = Some(toolchain.found.path.clone());
    health.version = Some(toolchain.found.version.clone());
    let self_tests = &builder.self_tests;
    if language.hello.is_none() {
        return self_tests.check(&toolchain).await;
    }
    // The first build may include work that is done only once.
    self_tests.build_hello(&toolchain, "").await?;
    let blank_lines = blank_lines_never_seen_before();
    let started = Instant::now();
    let hello = self_tests.build_hello(&toolchain, &blank_lines).await?;
    health.compile_ms = Some(started.elapsed().as_millis() as f64);
    let mut fastest_ms = f64::INFINITY;
    for _ in 0..STARTUP_RUNS {
        let run = self_tests.run_hello(&hello).await?;
        fastest_ms = fastest_ms.min(run.cpu_ms());
        health.startup_ms = Some(fastest_ms);
        health.startup_memory_bytes = Some(run.facts.memory.0);
    }
    Ok(())
}

/// The present time in binary, with a space on each line that stands for a zero.
fn blank_lines_never_seen_before() -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let digits = format!("{:b}", now.as_micros());
    digits.replace('0', " \n").replace('1', "\n")
}

async fn time_fixed_work(builder: &Builder, set: &LanguageSet) -> Option<Timing> {
    let script = Submission {
        files: vec![SourceFile::new("work", FIXED_WORK.as_bytes())],
        ..Submission::default()
    };
    let no_problem = Problem::default();
    let program = builder.build_submission(set, &no_problem, &script).await;
    let program = program.ok()?;
    let mut milliseconds = Vec::new();
    for _ in 0..TIMING_RUNS {
        let run = builder.self_tests.run_hello(&program).await.ok()?;
        milliseconds.push(run.cpu_ms());
    }
    Timing::of(milliseconds)
}
