fn main() -> std::process::ExitCode {
    acgate::main()
}
