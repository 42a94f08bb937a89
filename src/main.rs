//! The `codemon` command.

fn main() -> std::process::ExitCode {
    codemon::cli::main()
}
