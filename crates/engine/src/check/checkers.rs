//! A problem's checkers and its interactor, built.

use std::rc::Rc;

use judge_model::fault::Fault;
use judge_model::problem::{Checker, Problem, Role};

use crate::{Builder, BuiltProgram, LanguageSet};

#[derive(Default)]
pub struct Checkers {
    pub(crate) checkers: Vec<BuiltChecker>,
    pub(crate) interactor: Option<BuiltChecker>,
}

pub struct BuiltChecker {
    /// `Checker` or `Interactor`.
    pub role: Role,
    pub settings: Checker,
    pub program: Rc<BuiltProgram>,
}

impl Checkers {
    pub async fn build(
        builder: &Builder,
        set: &LanguageSet,
        problem: &Problem,
    ) -> Result<Self, Fault> {
        let mut built = Self::default();
        for checker in &problem.checkers {
            let checker = BuiltChecker::build(builder, set, checker, Role::Checker);
            built.checkers.push(Box::pin(checker).await?);
        }
        if let Some(interactor) = &problem.interactor {
            let interactor = BuiltChecker::build(builder, set, interactor, Role::Interactor);
            built.interactor = Some(Box::pin(interactor).await?);
        }
        Ok(built)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &BuiltChecker> {
        self.checkers.iter().chain(&self.interactor)
    }
}

impl BuiltChecker {
    async fn build(
        builder: &Builder,
        set: &LanguageSet,
        settings: &Checker,
        role: Role,
    ) -> Result<Self, Fault> {
        let program = builder.build_problem_program(set, &settings.program, role);
        Ok(Self {
            role,
            settings: settings.clone(),
            program: program.await?,
        })
    }
}
