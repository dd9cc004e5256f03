//! The arguments that both programs take.

use arrays::{Arguments, conform, tensor_type};
use dialect::verify::shapes_compatible;
use interpreter::Tensor;
use ir::diagnostic::{Finding, counted};
use ir::{TensorType, Type};
use spec::rule;

use crate::Result;
use crate::oracle::Runnable;

pub(super) enum Parameter {
    Fixed(Tensor),
    /// As narrow as the two programs together say.
    Free(TensorType),
}

/// With tuples flattened and without tokens, so a pass may change those.
pub(super) fn parameters(
    programs: [&Runnable; 2],
    fixed: &[(usize, Tensor)],
) -> Result<Vec<Parameter>> {
    let [before, after] = programs.map(|program| {
        let arguments = Arguments::of(program.module.verified(), program.entry);
        Vec::from_iter(arguments.slots().map(|(ty, _)| ty))
    });
    let takes = |count| counted(count, "argument");
    if before.len() != after.len() {
        return Err(unlike(format!("{} before, and {} after", takes(before.len()), after.len())));
    }
    if let Some((position, _)) = fixed.iter().find(|(position, _)| *position >= before.len()) {
        let message = format!("cannot fix argument {position} of {}", takes(before.len()));
        return Err(Finding::bad_data(rule::data::arguments, message));
    }
    let parameter = |(position, types): (usize, (&Type, &Type))| {
        let given = fixed.iter().rfind(|(at, _)| *at == position).map(|(_, tensor)| tensor);
        let ty = common_type(position, types, given.map_or(1, Tensor::rank))?;
        Ok(match given {
            Some(it) => {
                Parameter::Fixed(conform(&format!("argument {position}"), it.clone(), &ty)?)
            }
            None => Parameter::Free(ty),
        })
    };
    before.into_iter().zip(after).enumerate().map(parameter).collect()
}

/// `rank` serves where neither type has one.
fn common_type(position: usize, (one, other): (&Type, &Type), rank: usize) -> Result<TensorType> {
    let rank = one.as_tensor().or(other.as_tensor()).map_or(rank, TensorType::rank);
    let (before, after) = (tensor_type(one, rank)?, tensor_type(other, rank)?);
    if before.element.storage() != after.element.storage() || !shapes_compatible(&before, &after) {
        return Err(unlike(format!("argument {position} is `{one}` before, and `{other}` after")));
    }
    Ok(TensorType { shape: before.shape.refined_by(&after.shape), ..before })
}

fn unlike(how: String) -> Finding {
    Finding::bad_data(rule::conform::signature, format!("no input fits both programs: {how}"))
}
