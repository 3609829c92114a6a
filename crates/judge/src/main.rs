//! The `judge` binary. Its command line and its files are the public interface; this Rust API is private to the
//! workspace. `docs/architecture.md` shows how the modules fit together.

#![cfg_attr(fuzzing, no_main)]

mod class;
mod cli;
mod compare;
mod course;
mod engine;
#[cfg(fuzzing)]
mod fuzz;
mod language;
mod model;
mod report;
mod store;
mod workflow;

#[cfg(not(fuzzing))]
fn main() -> std::process::ExitCode {
    engine::become_supervisor_if_asked();
    cli::main()
}

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
