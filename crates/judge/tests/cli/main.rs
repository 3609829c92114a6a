//! Tests through the real binary, with real compilers. One test program, so that it is linked once.

mod support;
mod verdicts;
