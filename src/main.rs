//! The `codemon` command.

/// Each match-up makes and frees thousands of small things, and the system's allocator is slow at that.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    codemon::cli::main()
}
