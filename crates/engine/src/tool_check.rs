//! Finds out which languages and frameworks work on this machine, before a worker offers them.

use futures_util::future::join_all;
use judge_language::{Frameworks, Language};
use judge_model::fault::Fault;
use judge_model::workers::Toolset;

use crate::doctor::languages_with_toolchains;
use crate::{Builder, Engine, LanguageSet};

#[derive(Default)]
pub struct ToolCheck {
    pub working: Toolset,
    /// Of the languages that are missing, or do not work.
    pub faults: Vec<Fault>,
}

/// A framework is only looked for, since some take long to prepare.
pub async fn check_tools(
    engine: &Engine,
    set: &LanguageSet,
    is_wanted: impl Fn(&Language) -> bool,
) -> ToolCheck {
    let builder = &engine.builder;
    let mut languages = languages_with_toolchains(set);
    languages.retain(|language| is_wanted(language));
    let outcomes = join_all(
        languages
            .iter()
            .map(|language| run_hello(builder, set, language)),
    )
    .await;
    let mut check = ToolCheck::default();
    for (language, outcome) in languages.iter().zip(outcomes) {
        match outcome {
            Ok(()) => drop(check.working.insert(language.name.clone())),
            Err(fault) => check.faults.push(fault),
        }
    }
    for framework in &Frameworks::built_in().all {
        if check.working.contains(&framework.language)
            && let Ok(language) = framework.as_installed(&set.languages)
            && builder.is_installed(set, &language).await
        {
            check.working.insert(framework.name.clone());
        }
    }
    check
}

/// It really runs, even if it has passed before.
async fn run_hello(builder: &Builder, set: &LanguageSet, language: &Language) -> Result<(), Fault> {
    let toolchain = builder.toolchains.find(set, language).await?;
    if language.hello.is_none() {
        return builder.self_tests.check(&toolchain).await;
    }
    let hello = builder.self_tests.build_hello(&toolchain, "").await?;
    builder.self_tests.run_hello(&hello).await.map(drop)
}
