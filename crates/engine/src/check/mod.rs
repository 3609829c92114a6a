//! Decides whether an output is right: by comparison, by the problem's checkers, or through its interactor.

mod award;
mod case_run;
mod check_result;
mod checker_answer;
mod checker_folder;
mod checkers;
mod expected_text;
mod interaction;
mod output_checker;
mod output_files;
mod relay;
mod transcript;

pub use self::case_run::CaseRun;
pub use self::check_result::CheckResult;
pub use self::checkers::Checkers;
pub use self::interaction::{Interaction, interact};
pub use self::output_checker::OutputChecker;
