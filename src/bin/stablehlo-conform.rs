use stablehlo_oracle::commands;

#[global_allocator]
static ALLOCATOR: commands::Allocator = commands::Allocator;

fn main() -> std::process::ExitCode {
    commands::conform(std::env::args_os().collect()).into()
}
