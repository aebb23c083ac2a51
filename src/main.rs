//! The `animat` binary. Everything that it does is in the library.

use std::process::ExitCode;

fn main() -> ExitCode {
    // Only bugs reach this hook: bad input is reported on one line, with no backtrace.
    color_eyre::install().ok();
    animat::Registry::default().main(std::env::args_os())
}
