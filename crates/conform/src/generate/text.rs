//! Pieces of MLIR's generic form.

use std::fmt::Display;

use interpreter::Tensor;
use ir::display::Literal;
use scalar::Scalar;

pub(super) fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub(super) fn array<T: Display>(items: &[T]) -> String {
    format!("array<i64{}{}>", if items.is_empty() { "" } else { ": " }, list(items))
}

pub(super) fn literal(tensor: &Tensor) -> String {
    Literal { ty: &tensor.ty(), bytes: tensor.bytes(), shortened: false }.to_string()
}

/// A name with its type.
pub(super) type Typed = (String, String);

pub(super) fn names(values: &[Typed]) -> String {
    list(values.iter().map(|(name, _)| name))
}

pub(super) fn types(values: &[Typed]) -> String {
    list(values.iter().map(|(_, ty)| ty))
}

fn parameters(values: &[Typed]) -> String {
    list(values.iter().map(|(name, ty)| format!("{name}: {ty}")))
}

pub(super) fn element(name: impl Display, scalar: Scalar) -> Typed {
    (format!("%{name}"), format!("tensor<{scalar}>"))
}

/// A name without a dialect is StableHLO's.
pub(super) fn op(
    name: &str,
    operands: &[Typed],
    regions: &[String],
    attributes: &str,
    results: &[Typed],
) -> String {
    format!(
        "{}{}\"{}{name}\"({}) {} {{{attributes}}} : ({}) -> ({})\n",
        names(results),
        if results.is_empty() { "" } else { " = " },
        if name.contains('.') { "" } else { "stablehlo." },
        names(operands),
        if regions.is_empty() { String::new() } else { format!("({})", list(regions)) },
        types(operands),
        types(results),
    )
}

pub(super) fn region(arguments: &[Typed], body: &str, results: &[Typed]) -> String {
    format!(
        "{{\n^entry({}):\n{body}{}}}",
        parameters(arguments),
        op("return", results, &[], "", &[])
    )
}

pub(super) fn function(name: &str, arguments: &[Typed], body: &str, results: &[Typed]) -> String {
    format!(
        "func.func {name}({}) -> ({}) {{\n{body}{}}}\n",
        parameters(arguments),
        types(results),
        op("func.return", results, &[], "", &[])
    )
}

pub(super) fn comparison(direction: &str) -> String {
    format!("comparison_direction = #stablehlo<comparison_direction {direction}>")
}
