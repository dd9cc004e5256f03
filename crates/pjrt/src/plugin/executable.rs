//! A program that has been read, verified and given its devices.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ir::OpId;
use program::{Program, Source};
use prost::Message;

use super::client::Client;
use super::grid::Grid;
use super::signature::Signature;
use crate::proto::{CompileOptions, Request};
use crate::{Result, Status};

pub(super) struct Executable {
    pub(super) client: Arc<Client>,
    pub(super) request: Request,
    pub(super) program: Program,
    pub(super) function: OpId,
    pub(super) grid: Grid,
    /// It has no devices of its own, and each execution names one.
    pub(super) is_portable: bool,
    pub(super) signature: Signature,
    pub(super) is_deleted: AtomicBool,
}

impl Executable {
    pub(super) fn compile(client: Arc<Client>, request: Request) -> Result<Executable> {
        let options = CompileOptions::decode(&request.options[..]).map_err(|error| {
            Status::invalid(format!("cannot read the compile options: {error}"))
        })?;
        let grid = Grid::new(&client, &options.build.unwrap_or_default())?;
        let program = Program::parse(Source::new("<program>", &request.code[..]))?;
        let function = program.entry(None)?;
        program.check_runnable(function, &client.options.settings)?;
        let signature = Signature::of(program.executable().module(), function, &grid)?;
        let (is_portable, is_deleted) = (options.is_portable, AtomicBool::new(false));
        Ok(Executable {
            client,
            request,
            program,
            function,
            grid,
            is_portable,
            signature,
            is_deleted,
        })
    }

    pub(super) fn name(&self) -> &str {
        let module = self.program.verified();
        module[module.root()].symbol_name().unwrap_or("main")
    }

    pub(super) fn has_sharding_ops(&self) -> bool {
        let module = self.program.verified();
        let mut names = module.walk(module.root()).map(|op| &module[op].name);
        names.any(|name| name.starts_with("sdy.") && name != "sdy.mesh")
    }
}
