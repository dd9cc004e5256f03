//! An op that is described, and not yet in a program.

use ir::{Attribute, Element, Name, Operation, RegionId, Type, ValueId};

/// What the caller says of a result. The rest is inferred.
#[derive(Clone, Debug)]
pub(super) enum Wanted {
    Type(Type),
    Elements(Element),
}

/// An op for [`Builder::add`](super::Builder::add). If no result is described, all are inferred.
#[derive(Clone, Debug)]
#[must_use]
pub struct NewOp {
    pub(super) operation: Operation,
    pub(super) results: Vec<Wanted>,
}

impl NewOp {
    /// A name without a dialect is StableHLO's.
    pub fn new(name: &str, operands: impl IntoIterator<Item = ValueId>) -> NewOp {
        let name =
            if name.contains('.') { name.into() } else { Name::from_iter(["stablehlo.", name]) };
        let op = NewOp { operation: Operation { name, ..Operation::default() }, results: vec![] };
        op.operands(operands)
    }

    /// `direction` is as the text spells it, such as `LT`.
    pub fn compare(direction: &str, lhs: ValueId, rhs: ValueId) -> NewOp {
        let direction = Attribute::case("stablehlo.comparison_direction", direction);
        NewOp::new("compare", [lhs, rhs]).with("comparison_direction", direction)
    }

    pub fn call(callee: &str, operands: impl IntoIterator<Item = ValueId>) -> NewOp {
        NewOp::new("func.call", operands).with("callee", Attribute::symbol(callee))
    }

    /// Adds operands after those that it has.
    pub fn operands(mut self, operands: impl IntoIterator<Item = ValueId>) -> NewOp {
        self.operation.operands.extend(operands.into_iter().map(Into::into));
        self
    }

    pub fn with(mut self, name: &str, value: Attribute) -> NewOp {
        self.operation.set_attribute(name, value);
        self
    }

    pub fn region(mut self, region: RegionId) -> NewOp {
        self.operation.regions.push(region);
        self
    }

    /// The next result has this type, as one must whose shape no rule gives: that of `reshape`, say.
    pub fn result(mut self, ty: impl Into<Type>) -> NewOp {
        self.results.push(Wanted::Type(ty.into()));
        self
    }

    /// The next result has these elements, and the shape that the op's rule gives it.
    pub fn result_of(mut self, element: impl Into<Element>) -> NewOp {
        self.results.push(Wanted::Elements(element.into()));
        self
    }
}
