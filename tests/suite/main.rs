//! The tests that use the binary or the public API alone. They are one program, so that it is linked once and
//! they share the cores.
#![allow(clippy::unwrap_used, reason = "helpers of tests may panic as the tests do")]

mod checkers;
mod cli;
mod example;
mod field_files;
mod frozen;
mod frozen_files;
mod frozen_resuming;
mod lab;
mod layers;
mod lessons;
mod library;
mod limits;
mod links;
mod mutations;
mod outside;
mod own_problems;
mod parsers;
mod pty;
mod serving;
mod signals;
mod terminal;
mod tutorials;
