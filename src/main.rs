//! The `schnap` command.

fn main() -> std::process::ExitCode {
    schnap::main()
}
