//! The extension that tells layouts. All of ours are row-major, so a layout is only a rank.

use ir::limits::{Limit, MAX_RANK};

use super::executables::Loaded;
use super::{Table, lend, nothing};
use crate::Result;
use crate::abi::Handle;
use crate::abi::arguments::{Counted, DefaultLayout};
use crate::host::{DESCENDING, row_major_order};
use crate::plugin::buffer::Buffer;

/// It points to the rank.
pub(super) fn of_rank(rank: usize) -> Handle {
    Handle::to(&DESCENDING[MAX_RANK - rank])
}

pub(super) fn export(table: &mut Table) {
    handlers! { table;
        LAYOUT_DESTROY => nothing,
        LAYOUT_DEFAULT_OF_CLIENT => default,
    }
    getters! { table, rank: i64;
        LAYOUT_SERIALIZE => lend(spelling(*rank as usize).into_bytes()),
    }
    getters! { table, buffer: Buffer;
        LAYOUT_OF_BUFFER => of_rank(buffer.sizes.len()),
    }
    getters! { table, loaded: Loaded;
        LAYOUTS_OF_PARAMETERS => Counted::of(&loaded.parameters.layouts),
        LAYOUTS_OF_RESULTS => Counted::of(&loaded.results.layouts),
    }
}

fn default(call: &mut DefaultLayout) -> Result<()> {
    if call.sizes.length > MAX_RANK {
        return Err(Limit::Rank.diagnostic().into());
    }
    call.layout = of_rank(call.sizes.length);
    Ok(())
}

/// As XLA writes a layout: `{1,0}`.
fn spelling(rank: usize) -> String {
    let order: Vec<String> = row_major_order(rank).iter().map(i64::to_string).collect();
    format!("{{{}}}", order.join(","))
}
