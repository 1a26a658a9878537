//! The `tablepro-mcp` program.

fn main() -> std::process::ExitCode {
    tablepro_tools::server().run()
}
