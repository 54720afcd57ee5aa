/// It also replaces `malloc`, in which tree-sitter and libgit2 would spend a tenth of a cold run.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    acgate::main()
}
