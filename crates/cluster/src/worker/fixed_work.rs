//! The fixed program by which workers are compared. It is part of the judge, so it is the same on every machine.

use std::hint::black_box;

use rustix::time::{ClockId, clock_gettime};

/// The fastest counts, since other work on the machine only ever adds time.
const RUNS: usize = 40;
/// It does not fit in a core's nearest cache.
const SIEVE_LENGTH: usize = 1 << 18;

/// The CPU time, in milliseconds.
pub fn time_fixed_work() -> f64 {
    let mut fastest = f64::INFINITY;
    for _ in 0..RUNS {
        let start = cpu_ms();
        black_box(steps_from_primes(black_box(SIEVE_LENGTH)));
        fastest = fastest.min(cpu_ms() - start);
    }
    fastest
}

fn cpu_ms() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

/// Sieves the primes and follows each one's Collatz sequence, for a mix of memory, arithmetic and branches.
fn steps_from_primes(length: usize) -> u64 {
    let mut is_composite = vec![false; length];
    let mut steps = 0;
    for prime in 2..length {
        if is_composite[prime] {
            continue;
        }
        for multiple in (2 * prime..length).step_by(prime) {
            is_composite[multiple] = true;
        }
        let mut number = prime as u64;
        while number > 1 {
            number = if number.is_multiple_of(2) {
                number / 2
            } else {
                3 * number + 1
            };
            steps += 1;
        }
    }
    steps
}
