//! Assembles rules into the classic BPF program that seccomp runs.
//!
//! The seccompiler crate does not fit: it kills a process that uses another architecture's entry
//! point, and it cannot send a call to a listener.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JGT, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W,
    c_long, sock_filter,
};

use super::FilterAction;
use super::argument_rule::ArgumentRule;

/// The kernel's `AUDIT_ARCH_X86_64`.
#[cfg(target_arch = "x86_64")]
const NATIVE_ARCHITECTURE: u32 = 0xC000_003E;
/// The kernel's `AUDIT_ARCH_AARCH64`.
#[cfg(target_arch = "aarch64")]
const NATIVE_ARCHITECTURE: u32 = 0xC000_00B7;

// The layout of the kernel's `struct seccomp_data`.
const CALL_NUMBER_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;
const ARGUMENT_BYTES: u32 = 8;

const INSTRUCTIONS_PER_ARGUMENT_RULE: usize = 4;

/// A call that we do not know fails as it would on an older kernel.
const UNKNOWN_CALL: FilterAction = FilterAction::Fail(libc::ENOSYS);

/// A filter under construction. The first rule that is added for a call wins.
pub struct FilterBuilder {
    instructions: Vec<sock_filter>,
}

impl FilterBuilder {
    /// Starts with a test that turns away the 32-bit entry points, which report another
    /// architecture. x32 calls pass that test, but their numbers match no rule.
    pub fn new() -> Self {
        let instructions = vec![
            load(ARCHITECTURE_OFFSET),
            skip_if(BPF_JEQ, NATIVE_ARCHITECTURE, 1),
            return_action(UNKNOWN_CALL),
            load(CALL_NUMBER_OFFSET),
        ];
        Self { instructions }
    }

    /// Takes `action` for each of `calls`, whatever its arguments.
    pub fn always(&mut self, calls: &[c_long], action: FilterAction) {
        let mut calls = calls.to_vec();
        calls.sort_unstable();
        // The kernel walks the filter once for each call number to fill its cache, so a short
        // filter installs faster. Consecutive numbers therefore share one test.
        for consecutive in calls.chunk_by(|earlier, later| earlier + 1 == *later) {
            let first = consecutive[0] as u32;
            let last = consecutive[consecutive.len() - 1] as u32;
            if first == last {
                self.instructions.push(skip_unless(BPF_JEQ, first, 1));
            } else {
                self.instructions.push(skip_unless(BPF_JGE, first, 2));
                self.instructions.push(skip_if(BPF_JGT, last, 1));
            }
            self.instructions.push(return_action(action));
        }
    }

    /// For `call`, takes the action of the first of `rules` that holds, and `otherwise` if none
    /// does.
    pub fn by_argument(&mut self, call: c_long, rules: &[ArgumentRule], otherwise: FilterAction) {
        let block_length = rules.len() * INSTRUCTIONS_PER_ARGUMENT_RULE + 1;
        self.instructions
            .push(skip_unless(BPF_JEQ, call as u32, block_length));
        for rule in rules {
            self.instructions.extend(assemble_rule(rule));
        }
        self.instructions.push(return_action(otherwise));
    }

    pub fn finish(mut self) -> Vec<sock_filter> {
        self.instructions.push(return_action(UNKNOWN_CALL));
        self.instructions
    }
}

fn assemble_rule(rule: &ArgumentRule) -> [sock_filter; INSTRUCTIONS_PER_ARGUMENT_RULE] {
    [
        load(ARGUMENTS_OFFSET + ARGUMENT_BYTES * rule.argument.0),
        statement(BPF_ALU | BPF_AND | BPF_K, rule.mask),
        skip_unless(BPF_JEQ, rule.value, 1),
        return_action(rule.action),
    ]
}

/// Loads 32 bits of `struct seccomp_data`, for the instructions that follow to test.
fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn return_action(action: FilterAction) -> sock_filter {
    let value = match action {
        FilterAction::Allow => libc::SECCOMP_RET_ALLOW,
        FilterAction::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        // An errno of zero reads as success.
        FilterAction::PretendSuccess => libc::SECCOMP_RET_ERRNO,
        FilterAction::AskBroker => libc::SECCOMP_RET_USER_NOTIF,
    };
    statement(BPF_RET | BPF_K, value)
}

/// Skips `count` instructions if `comparison` holds between the loaded value and `operand`.
fn skip_if(comparison: u32, operand: u32, count: usize) -> sock_filter {
    sock_filter {
        jt: jump_distance(count),
        ..statement(BPF_JMP | comparison | BPF_K, operand)
    }
}

/// Skips `count` instructions unless `comparison` holds between the loaded value and `operand`.
fn skip_unless(comparison: u32, operand: u32, count: usize) -> sock_filter {
    sock_filter {
        jf: jump_distance(count),
        ..statement(BPF_JMP | comparison | BPF_K, operand)
    }
}

fn jump_distance(count: usize) -> u8 {
    u8::try_from(count).expect("no rule is longer than a jump reaches")
}

/// An instruction that does not jump.
fn statement(code: u32, operand: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k: operand,
    }
}
