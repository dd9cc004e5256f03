use stablehlo_oracle::commands;

#[global_allocator]
static ALLOCATOR: commands::Allocator = commands::Allocator;

fn main() -> std::process::ExitCode {
    commands::interp(std::env::args_os().collect()).into()
}
