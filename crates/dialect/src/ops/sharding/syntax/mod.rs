//! Shardy's attributes, which the IR keeps as text, and how a verifier asks for one.

mod expected;
mod parse;

use std::sync::Arc;

use spec::rule;

pub(crate) use parse::parse;

use super::axis::Axis;
use super::{Mesh, Reduction};
use crate::verify::{Attr, Report, Reported};
use ir::{Attribute, Name, Span};

pub(crate) struct Parsed(Form);

enum Form {
    Mesh(Mesh),
    Sharding(Sharding),
    Shardings(Vec<Sharding>),
    ManualAxes(Vec<Axis>),
    Axes(Vec<Axis>),
    AxisLists(Vec<Vec<Axis>>),
    Moves(Vec<Move>),
    Rule(ShardingRule),
    Edges(Vec<Edge>),
    /// One that has a use only inside another.
    Part,
}

#[derive(Clone, PartialEq)]
pub(super) enum MeshSource {
    Symbol(Name),
    Inline(Arc<Mesh>),
}

#[derive(Clone)]
pub(super) struct Sharding {
    pub(super) mesh: MeshSource,
    pub(super) dimensions: Vec<Dimension>,
    pub(super) replicated: Vec<Axis>,
    pub(super) unreduced: Vec<Axis>,
    pub(super) reduction: Reduction,
    pub(super) span: Span,
}

#[derive(Clone, Default)]
pub(super) struct Dimension {
    pub(super) axes: Vec<Axis>,
    pub(super) is_open: bool,
    pub(super) priority: Option<i64>,
    pub(super) span: Span,
}

/// One parameter of an `all_to_all`.
pub(super) struct Move {
    pub(super) axes: Vec<Axis>,
    pub(super) source: i64,
    pub(super) target: i64,
    pub(super) span: Span,
}

#[derive(Default)]
pub(super) struct ShardingRule {
    pub(super) operands: Vec<Mapping>,
    pub(super) results: Vec<Mapping>,
    pub(super) sizes: Vec<i64>,
    /// `reduction`, `need_replication`, `permutation` and `blocked_propagation`.
    pub(super) sets: [Vec<Factor>; 4],
}

/// The factors of each dimension of a tensor.
pub(super) struct Mapping {
    pub(super) dimensions: Vec<Vec<Factor>>,
    pub(super) span: Span,
}

#[derive(Clone, Copy)]
pub(super) struct Factor {
    pub(super) index: usize,
    pub(super) span: Span,
}

/// How propagation carried an axis from the first of `ends` to the others.
pub(super) struct Edge {
    pub(super) axis: Axis,
    pub(super) ends: Vec<EdgeEnd>,
}

pub(super) struct EdgeEnd {
    pub(super) is_result: bool,
    pub(super) index: i64,
    pub(super) span: Span,
}

impl Sharding {
    pub(super) fn cutting_axes(&self) -> impl Iterator<Item = &Axis> {
        self.dimensions.iter().flat_map(|dimension| &dimension.axes)
    }

    pub(super) fn axes(&self) -> impl Iterator<Item = &Axis> {
        self.cutting_axes().chain(&self.replicated).chain(&self.unreduced)
    }

    pub(super) fn lists_mut(&mut self) -> impl Iterator<Item = &mut Vec<Axis>> {
        let dimensions = self.dimensions.iter_mut().map(|dimension| &mut dimension.axes);
        dimensions.chain([&mut self.replicated, &mut self.unreduced])
    }

    /// Every device holds the whole value.
    pub(super) fn is_fully_replicated(&self) -> bool {
        self.cutting_axes().next().is_none() && self.unreduced.is_empty()
    }
}

/// One kind of attribute.
pub(super) struct Syntax<T> {
    example: &'static str,
    select: fn(Form) -> Option<T>,
}

macro_rules! syntaxes {
    ($($name:ident: $form:ident($ty:ty) = $example:literal;)*) => {
        $(pub(super) const $name: Syntax<$ty> = Syntax {
            example: $example,
            select: |form| if let Form::$form(value) = form { Some(value) } else { None },
        };)*
    };
}

syntaxes! {
    MESH: Mesh(Mesh) = r#"#sdy.mesh<["x"=2]>"#;
    SHARDING: Sharding(Sharding) = r#"#sdy.sharding<@mesh, [{"x"}, {}]>"#;
    SHARDINGS: Shardings(Vec<Sharding>) = r#"#sdy.sharding_per_value<[<@mesh, [{"x"}, {}]>]>"#;
    MANUAL_AXES: ManualAxes(Vec<Axis>) = r#"#sdy<manual_axes{"x"}>"#;
    AXES: Axes(Vec<Axis>) = r#"#sdy<axis_ref_list{"x"}>"#;
    AXIS_LISTS: AxisLists(Vec<Vec<Axis>>) = r#"#sdy<list_of_axis_ref_lists[{"x"}, {}]>"#;
    MOVES: Moves(Vec<Move>) = r#"#sdy<all_to_all_param_list[{"x"}: 0->1]>"#;
    RULE: Rule(ShardingRule) = "#sdy.op_sharding_rule<([i])->([i]) {i=8}>";
    EDGES: Edges(Vec<Edge>) = r#"#sdy.propagation_edges<[{step-1 = [{"x" = operand-0 -> [result-0]}]}]>"#;
}

/// Whether the text of an attribute belongs to Shardy.
pub(crate) fn is_shardy(text: &str) -> bool {
    text.starts_with("#sdy.") || text.starts_with("#sdy<")
}

impl<T> Syntax<T> {
    /// For an attribute whose faults are reported elsewhere.
    pub(super) fn peek(&self, attribute: Attr) -> Option<T> {
        self.read(attribute, "", &mut Report::default()).ok()
    }

    pub(super) fn read(
        &self,
        attribute: Attr,
        name: &str,
        report: &mut Report,
    ) -> Result<T, Reported> {
        let parsed = match attribute.value {
            Some(Attribute::Opaque(text)) if is_shardy(text) => {
                Some(parse(text, attribute.span).map_err(|flaw| report.add(flaw).emit())?)
            }
            _ => None,
        };
        parsed.and_then(|Parsed(form)| (self.select)(form)).ok_or_else(|| {
            let message = format!("expected `{name}` to have the form `{}`", self.example);
            report.error(rule::sdy::attributes, attribute.span, message).emit()
        })
    }
}

/// `i` to `z`, then `z_1`, `z_2` and so on.
pub(crate) fn factor_name(index: usize) -> String {
    match index.checked_sub(LAST_LETTER) {
        None | Some(0) => char::from(b'i' + index as u8).into(),
        Some(number) => format!("z_{number}"),
    }
}

/// The index of the factor `z`.
const LAST_LETTER: usize = (b'z' - b'i') as usize;
