//! Assembles a seccomp program. seccompiler would, but it kills a process that uses another architecture's entry
//! point and cannot send a call to a listener.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter,
};

#[cfg(target_arch = "x86_64")]
const NATIVE_ARCHITECTURE: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const NATIVE_ARCHITECTURE: u32 = 0xC000_00B7;

/// Offsets in `struct seccomp_data`.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Allow,
    /// Fails with this errno; zero pretends to succeed.
    Fail(i32),
    AskBroker,
}

/// Holds when the masked low half of an argument has a value. The kernel reads these arguments as 32 bits too.
#[derive(Clone, Copy)]
pub struct When {
    argument: u32,
    mask: u32,
    value: u32,
}

impl When {
    pub fn equals(argument: u32, value: i32) -> Self {
        Self::masked(argument, -1, value)
    }

    pub fn masked(argument: u32, mask: i32, value: i32) -> Self {
        Self {
            argument,
            mask: mask as u32,
            value: value as u32,
        }
    }
}

/// The first rule for a call wins. A call without a rule gets `ENOSYS`, as on an older kernel.
#[derive(Default)]
pub struct Program {
    rules: Vec<sock_filter>,
}

fn instruction(code: u32, k: u32, jt: usize, jf: usize) -> sock_filter {
    let offset = |distance| u8::try_from(distance).expect("no rule is longer than a jump reaches");
    sock_filter {
        code: code as u16,
        jt: offset(jt),
        jf: offset(jf),
        k,
    }
}

fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0)
}

fn skip_unless(value: u32, distance: usize) -> sock_filter {
    instruction(BPF_JMP | BPF_JEQ | BPF_K, value, 0, distance)
}

fn finish(action: Action) -> sock_filter {
    let value = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::AskBroker => libc::SECCOMP_RET_USER_NOTIF,
    };
    instruction(BPF_RET | BPF_K, value, 0, 0)
}

impl Program {
    /// Runs of consecutive numbers become one test, since the kernel walks the program once per call to cache it.
    pub fn always(&mut self, calls: &[c_long], action: Action) {
        let mut calls = calls.to_vec();
        calls.sort_unstable();
        for run in calls.chunk_by(|earlier, later| earlier + 1 == *later) {
            let (first, last) = (run[0] as u32, run[run.len() - 1] as u32);
            if first == last {
                self.rules.push(skip_unless(first, 1));
            } else {
                self.rules
                    .push(instruction(BPF_JMP | libc::BPF_JGE | BPF_K, first, 0, 2));
                self.rules
                    .push(instruction(BPF_JMP | libc::BPF_JGT | BPF_K, last, 1, 0));
            }
            self.rules.push(finish(action));
        }
    }

    pub fn by_argument(&mut self, call: c_long, cases: &[(When, Action)], otherwise: Action) {
        self.rules
            .push(skip_unless(call as u32, cases.len() * 4 + 1));
        for &(when, action) in cases {
            self.rules.extend([
                load(ARGUMENTS + 8 * when.argument),
                instruction(BPF_ALU | BPF_AND | BPF_K, when.mask, 0, 0),
                skip_unless(when.value, 1),
                finish(action),
            ]);
        }
        self.rules.push(finish(otherwise));
    }

    /// 32-bit entry points have another architecture and x32 has other numbers, so neither matches any rule.
    pub fn assemble(self) -> Vec<sock_filter> {
        let unknown = finish(Action::Fail(libc::ENOSYS));
        let native = instruction(BPF_JMP | BPF_JEQ | BPF_K, NATIVE_ARCHITECTURE, 1, 0);
        [load(ARCHITECTURE), native, unknown, load(NUMBER)]
            .into_iter()
            .chain(self.rules)
            .chain([unknown])
            .collect()
    }
}
