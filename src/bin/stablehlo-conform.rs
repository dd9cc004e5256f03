use stablehlo_oracle::cli;

#[global_allocator]
static ALLOCATOR: cli::Allocator = cli::Allocator;

fn main() -> std::process::ExitCode {
    cli::conform::main(std::env::args_os().collect()).into()
}
