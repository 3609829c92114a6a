//! Words for why work could not be judged.

use judge_model::encoding::{SAVE_AS_UTF8, UTF16_WITHOUT_MARK};
use judge_model::error::Error;
use judge_model::fault::{
    BuildError, CandidateScore, CheckerFailure, Fault, LanguageCommand, NotebookFault,
    SelfTestFailure, UnclearProgram,
};
use judge_model::problem::Role;
use judge_model::score::ExcessScore;
use judge_model::text::{escape_line, list};

use super::{InWords, build_error, each_in_words};

const MOST_EXTENSIONS: usize = 20;
const MOST_PROGRAMS: usize = 5;

/// For a command that a fault stops: what is wrong, what to do next, and whom to blame.
pub fn fault_as_error(fault: &Fault) -> Error {
    match fault {
        Fault::UnclearProgram(unclear) => unclear_program_error(unclear),
        Fault::ToolchainMissing {
            language,
            causes,
            remedies,
        } => Error::judge(format!(
            "{language} is not available: {}; {}",
            join_without_repeats(causes, ", and "),
            join_without_repeats(remedies, ", or ")
        )),
        Fault::FrameworkNotBuilt {
            framework,
            compiler_messages,
        } => framework_error(framework, compiler_messages),
        Fault::ToolchainBroken {
            language,
            path,
            symptom,
        } => Error::judge(format!(
            "the {language} toolchain at {path} does not work: a correct program {}",
            symptom.in_words()
        )),
        Fault::CommandCannotStart {
            language,
            command,
            messages,
        } => cannot_start_error(language, *command, messages),
        Fault::CommandsFailSelfTest { language, symptom } => Error::judge(format!(
            "the {language} toolchain does not work: its self-test {}",
            symptom.in_words()
        ))
        .help(format!(
            "correct [languages.{language}] in judge.toml; \
             `self-test` is the text of a program that prints hello"
        )),
        Fault::ToolchainTooOld {
            remedy,
            compiler_messages,
        } => Error::judge(format!("{remedy}\n{compiler_messages}")),
        Fault::CompilerFailed {
            ending,
            compiler_messages,
        } => Error::judge(format!(
            "the compiler itself failed ({ending})\n{compiler_messages}"
        )),
        Fault::ToolMissing { name } => missing_tool_error(name),
        Fault::MachineTooBusy => {
            Error::judge("the machine is too busy to give the program a fair run")
                .help("try again when it is quieter")
        }
        Fault::CacheRemoved => Error::judge("files of the cache were removed while in use")
            .help("run the command again; `judge cache clear` is safe at any time"),
        Fault::TestFileChanged { path } => {
            Error::judge(format!("{path} was changed during the grading")).help("grade again")
        }
        Fault::ProblemProgramNotBuilt { role, path, cause } => not_built_error(*role, path, cause),
        Fault::CheckerFailed {
            role,
            program,
            failure,
            last_line,
        } => checker_error(*role, program, failure, last_line.as_deref()),
        Fault::CheckNotMade { check, obstacle } => super::checks::check_error(check, obstacle),
        Fault::ScoreTooHigh(excess) => excess_score_error(excess),
        Fault::WorkersLost { count, last } => Error::judge(format!(
            "{count} workers died or fell silent while they judged this, the last being {last}"
        ))
        .help("see that they have enough memory, and judge it again"),
        Fault::Other(error) => error.clone(),
    }
}

fn framework_error(framework: &str, messages: &str) -> Error {
    let what = format!("{framework} or one of the suite's libraries");
    Error::judge(format!("{what} does not compile:\n{messages}"))
        .help("check `libraries` and the flags; code that needs the student's belongs in include/")
}

fn missing_tool_error(name: &str) -> Error {
    let message = format!("a case's command needs `{name}`, which was not found");
    Error::judge(message).help(
        "install it for the whole system, or beside a toolchain's programs; \
         a student's own program needs ./ before it",
    )
}

fn cannot_start_error(language: &str, command: LanguageCommand, messages: &str) -> Error {
    let key = match command {
        LanguageCommand::Compile => "compile",
        LanguageCommand::Run => "run",
    };
    let message = format!("the `{key}` command of {language} cannot start\n{messages}");
    Error::judge(message.trim_end()).help(format!(
        "install what it needs, or correct [languages.{language}] in judge.toml"
    ))
}

fn unclear_program_error(unclear: &UnclearProgram) -> Error {
    let help = match unclear {
        UnclearProgram::NoProgram {
            known_extensions, ..
        } => {
            let dotted = known_extensions.iter().map(|name| format!(".{name}"));
            format!(
                "the usual extensions are {}; --language names a language for any file",
                list(dotted, MOST_EXTENSIONS)
            )
        }
        UnclearProgram::SeveralPrograms { .. } => {
            "[[assign]] in overrides.toml, or `entry` in problem.toml, says which counts".to_owned()
        }
        UnclearProgram::UnreadableNotebook { .. } => {
            "ask for the notebook again, or grade it by hand".to_owned()
        }
        UnclearProgram::NothingIncludedFor { .. } => "add a folder for it to include/, \
             or say with `languages` in problem.toml which are allowed"
            .to_owned(),
        UnclearProgram::Utf16WithoutMark { .. } => SAVE_AS_UTF8.to_owned(),
        UnclearProgram::GuessedEncoding { .. } => {
            "set `encoding` in problem.toml, or under [defaults] in judge.toml, \
             to the code page that your students use"
                .to_owned()
        }
    };
    Error::input(unclear.in_words()).help(help)
}

/// Neighbouring toolchains often fail for the same cause, or have the same remedy.
fn join_without_repeats(texts: &[String], separator: &str) -> String {
    let mut texts = texts.to_vec();
    texts.dedup();
    texts.join(separator)
}

fn not_built_error(role: Role, path: &str, cause: &BuildError) -> Error {
    let message = build_error(cause, &format!("{} {path}", role.in_words()));
    match cause {
        BuildError::Source(_) => Error::check(message),
        BuildError::Judge(_) => Error::judge(message),
    }
}

fn checker_error(
    role: Role,
    program: &str,
    failure: &CheckerFailure,
    last_line: Option<&str>,
) -> Error {
    let mut message = format!("{} {program} {}", role.in_words(), failure.in_words());
    if let Some(line) = last_line {
        message += &format!(" ({line})");
    }
    let error = Error::judge(message);
    match failure {
        CheckerFailure::NotAnIcpcExitCode(_) => {
            error.help("for testlib's exit codes, set convention = \"testlib\" in problem.toml")
        }
        CheckerFailure::MoreThanFullMarks => error.help(
            "a part score is a share from 0 to 1, \
             unless part-scores in problem.toml says \"percent\" or \"points\"",
        ),
        CheckerFailure::ScoreNotAllowed => error.help(
            "a legacy package needs `validation: custom score`, \
             and a newer one a `score_aggregation` of sum or min",
        ),
        CheckerFailure::PointsWithoutFullScore => error
            .help("give the test points in problem.xml, or its group a full-score in problem.toml"),
        _ => error,
    }
}

fn excess_score_error(excess: &ExcessScore) -> Error {
    let place = match excess.group.as_str() {
        "" => "the problem".to_owned(),
        name => format!("the group `{}`", escape_line(name)),
    };
    Error::judge(format!(
        "the scores add up to {} in {place}, which is worth only {}",
        excess.score, excess.max_score
    ))
    .help("correct the problem's points, or the scores that its checker gives")
}

/// With what to do next, where there is any advice.
impl InWords for Fault {
    fn in_words(&self) -> String {
        fault_as_error(self).to_string()
    }
}

/// Without the advice, which is for someone at the command line. `fault_as_error` adds it.
impl InWords for UnclearProgram {
    fn in_words(&self) -> String {
        match self {
            Self::NoProgram { submission, .. } => {
                format!("{submission} holds no program in a known language")
            }
            Self::SeveralPrograms { programs } => format!(
                "there are several programs: {}",
                list(each_in_words(programs), MOST_PROGRAMS)
            ),
            Self::GuessedEncoding { path, guess } => format!(
                "{path} is not UTF-8, and the failure may come from our guess that it is {guess}"
            ),
            Self::UnreadableNotebook { path, fault } => match fault {
                NotebookFault::Damaged(error) => {
                    format!("{path} cannot be read as a notebook: {error}")
                }
                NotebookFault::OtherLanguage(language) => {
                    format!("{path} is a notebook in {language}, and only those in Python are run")
                }
            },
            Self::NothingIncludedFor { language, others } => format!(
                "the work is in {language}, and the problem has its own code only for {}",
                list(others, MOST_PROGRAMS)
            ),
            Self::Utf16WithoutMark { path } => format!("{path} {UTF16_WITHOUT_MARK}"),
        }
    }
}

impl InWords for CandidateScore {
    fn in_words(&self) -> String {
        let name = match &self.class {
            Some(class) => format!("the class {class} in {}", self.path),
            None => self.path.clone(),
        };
        match self.score {
            Some(score) => format!("{name} (scores {score})"),
            None => name,
        }
    }
}

/// Follows "a correct program" or "its self-test".
impl InWords for SelfTestFailure {
    fn in_words(&self) -> String {
        match self {
            Self::NotBuilt(error) => error.in_words(),
            Self::RunFailed { failure, stderr } => {
                let words = format!("{}\n{stderr}", failure.in_words());
                words.trim_end().to_owned()
            }
            Self::WrongOutput(printed) => format!("printed \"{printed}\""),
        }
    }
}

/// Follows the checker's name.
impl InWords for CheckerFailure {
    fn in_words(&self) -> String {
        match self {
            Self::Hung => "hung".to_owned(),
            Self::RunFailed(failure) => failure.in_words(),
            Self::NotAnIcpcExitCode(code) => {
                format!("exited with {code}, where 42 accepts and 43 rejects")
            }
            Self::NotATestlibExitCode(code) => format!("exited with the unknown code {code}"),
            Self::ReportedOwnFailure => "reported a failure of its own".to_owned(),
            Self::ScoreIsNoNumber => "gave a score that is no number".to_owned(),
            Self::RejectedWithScore => "rejected the output but gave it a score".to_owned(),
            Self::MoreThanFullMarks => "gave more than full marks".to_owned(),
            Self::ScoreAboveMaximum { score, max } => {
                format!("gave a score of {score}, where the most is {max}")
            }
            Self::TwoScoreFiles => "wrote both score.txt and score_multiplier.txt".to_owned(),
            Self::ScoreNotAllowed => "wrote a score for a test that takes none".to_owned(),
            Self::PointsWithoutFullScore => {
                "gave points, but nothing says how many pass the test".to_owned()
            }
        }
    }
}

impl InWords for Role {
    fn in_words(&self) -> String {
        let words = match self {
            Self::Checker => "the checker",
            Self::Interactor => "the interactor",
            Self::Validator => "the validator",
            Self::Generator => "the generator",
            Self::Reference => "the reference",
            Self::Solution => "the solution",
        };
        words.to_owned()
    }
}
