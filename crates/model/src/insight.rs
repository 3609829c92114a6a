//! Things about a class as a whole that the teacher should know.

use serde::Serialize;

use crate::judgement::TestReason;
use crate::package::PackageFormat;
use crate::verdict::Verdict;

#[derive(Debug)]
pub struct Insight {
    /// The problem's id.
    pub problem: String,
    /// The ids of the students whom it concerns.
    pub students: Vec<String>,
    pub finding: Finding,
}

#[derive(Debug)]
pub enum Finding {
    /// Nearly everyone who ran the test fails it in the same way, and hardly any program passes it. So the test may be
    /// what is wrong.
    SuspectTest {
        test: String,
        failure: SharedFailure,
        students_who_ran_it: usize,
        /// The problem's other tests of which the same holds.
        further_tests: Vec<String>,
    },
    /// The students fail this test in the same way, and this many further ones.
    SameMistake {
        test: String,
        failure: SharedFailure,
        further_tests: usize,
        /// On some of the further tests, only most of them agree.
        has_exceptions: bool,
    },
    IdenticalSources {
        student_names: Vec<String>,
    },
    /// The students lost tests on which their output was right, for their programs' exit codes alone.
    RightOutputWrongExit {
        student_names: Vec<String>,
        /// The problem's format, which decides where `exit-code` can be set.
        format: PackageFormat,
    },
    /// Likewise, but the programs died of a signal, which `exit-code` cannot allow.
    RightOutputThenSignal {
        student_names: Vec<String>,
    },
}

/// What several students' programs did alike on one test.
#[derive(Debug)]
pub enum SharedFailure {
    /// Their output first differs from the answer here. The texts are in quotes, and a side that has ended has none.
    Difference {
        line: u64,
        expected: Option<String>,
        actual: Option<String>,
    },
    /// A checker rejected the same output from each.
    SameOutput,
    /// As the first of them did. The others may differ in its numbers.
    Crash(Box<TestReason>),
    Verdict(Verdict),
}

/// In the order that reports list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum InsightKind {
    RightOutputWrongExit,
    SuspectTest,
    SameMistake,
    SameCrash,
    IdenticalSources,
}

impl Insight {
    pub fn kind(&self) -> InsightKind {
        match self.finding {
            Finding::SuspectTest { .. } => InsightKind::SuspectTest,
            Finding::SameMistake {
                failure: SharedFailure::Crash(_),
                ..
            } => InsightKind::SameCrash,
            Finding::SameMistake { .. } => InsightKind::SameMistake,
            Finding::IdenticalSources { .. } => InsightKind::IdenticalSources,
            Finding::RightOutputWrongExit { .. } | Finding::RightOutputThenSignal { .. } => {
                InsightKind::RightOutputWrongExit
            }
        }
    }

    /// The name of the test that it is about, if it is about one.
    pub fn test(&self) -> Option<&str> {
        match &self.finding {
            Finding::SuspectTest { test, .. } | Finding::SameMistake { test, .. } => Some(test),
            Finding::IdenticalSources { .. }
            | Finding::RightOutputWrongExit { .. }
            | Finding::RightOutputThenSignal { .. } => None,
        }
    }
}
