//! Checks look at the work as a whole: for leaks, warnings, banned names and style. Each is one test.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::problem::{Test, TestKind};

/// The group of every check.
pub const CHECKS_GROUP: &str = "checks";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub rule: CheckRule,
    /// Out of the problem's.
    pub points: f64,
    /// Failing it scores the problem 0.
    pub is_required: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckRule {
    Memory,
    Warnings,
    Banned { names: Vec<String> },
    Style(StyleCommand),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StyleCommand {
    /// A shell line, in which `{sources}` stands for the student's files.
    pub run: String,
    /// The teacher's files that it needs: each one's name in its folder, and its path.
    pub files: Vec<(String, PathBuf)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedCheck {
    pub finding: CheckFinding,
    pub is_required: bool,
}

/// The compiler's warnings and the style command's words are the `output` of the test's evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckFinding {
    Memory(MemoryFinding),
    Warnings {
        count: usize,
    },
    /// The first few uses, and how many there are in all.
    Banned {
        uses: Vec<BannedUse>,
        count: usize,
    },
    Style {
        exit_code: i32,
    },
}

/// A program can print a report of its own making, so this holds none of the report's words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemoryFinding {
    pub error: MemoryError,
    /// Of the access, or for a leak of the allocation. Nothing if that is not in the student's files.
    pub place: Option<SourcePlace>,
    /// The test that showed it. A student's view names only a sample.
    pub test: Option<String>,
    pub is_on_sample: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MemoryError {
    Leak,
    OutOfBounds,
    UseAfterFree,
    /// A local variable was used after its function or block had ended.
    UseAfterScope,
    DoubleFree,
    /// Such as `free` for `new`, or of a pointer that was never allocated.
    WrongFree,
    /// Such as through a null pointer.
    InvalidAccess,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BannedUse {
    pub name: String,
    pub place: SourcePlace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourcePlace {
    pub path: String,
    /// Counted from 1.
    pub line: usize,
}

impl Check {
    pub fn test_name(&self) -> String {
        format!("{CHECKS_GROUP}/{}", self.rule.name())
    }

    /// The teacher's files that it needs.
    pub fn files(&self) -> &[(String, PathBuf)] {
        match &self.rule {
            CheckRule::Style(command) => &command.files,
            _ => &[],
        }
    }

    pub fn test(&self) -> Test {
        Test {
            name: self.test_name(),
            kind: TestKind::Check,
            weight: Some(self.points),
            ..Test::default()
        }
    }
}

impl CheckRule {
    /// Its key under `[checks]`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Memory => "memory",
            Self::Warnings => "warnings",
            Self::Banned { .. } => "banned",
            Self::Style(_) => "style",
        }
    }
}

impl FailedCheck {
    /// Whether only a hidden test has shown it.
    pub fn rests_on_hidden_test(&self) -> bool {
        matches!(&self.finding, CheckFinding::Memory(memory) if !memory.is_on_sample)
    }

    /// The name of a suite's test may hold its input.
    pub fn without_hidden_name(&self) -> Self {
        let mut check = self.clone();
        if let CheckFinding::Memory(memory) = &mut check.finding
            && !memory.is_on_sample
        {
            memory.test = None;
        }
        check
    }
}
