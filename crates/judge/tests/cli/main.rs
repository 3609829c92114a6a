//! Tests through the real binary, with real compilers. One test program, so that it is linked once.

mod bad_input;
mod bundled;
mod commands;
mod grading;
mod html;
mod languages;
mod layers;
mod regrading;
mod reports;
mod support;
mod verdicts;
