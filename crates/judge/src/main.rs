//! The `judge` binary. Its command line and its files are the public interface; this Rust API is private to the
//! workspace. `docs/architecture.md` shows how the crates fit together.

mod authoring_tools;
mod cli;
mod commands;
mod course_engine;
mod files;
mod input_search;
mod package_writing;
mod prepared_problem;
mod remote;
mod session;
mod unattended;
mod upload;

fn main() -> std::process::ExitCode {
    judge_engine::become_supervisor_if_asked();
    cli::main()
}
