//! Reads Shardy's attributes, which the IR keeps as text.

use grammar::sharding::{Grammar, Rule};
use pest::Parser;
use pest::iterators::{Pair, Pairs};
use spec::rule;

use super::Mesh;
use crate::verify::{Field, RawOp, Report, Reported};
use ir::{Attribute, Name};

pub(super) struct MeshText {
    axes: Vec<(Name, i64)>,
    device_ids: Vec<i64>,
}

pub(super) enum MeshSource {
    Symbol(Name),
    Inline(MeshText),
}

pub(super) struct AxisText {
    pub(super) name: Name,
    pub(super) factor: Option<(i64, i64)>,
}

pub(super) struct ShardingText {
    pub(super) mesh: MeshSource,
    pub(super) dimensions: Vec<Vec<AxisText>>,
    pub(super) replicated: Vec<AxisText>,
    pub(super) unreduced: Vec<AxisText>,
}

impl MeshText {
    pub(super) fn build(&self) -> Result<Mesh, String> {
        Mesh::new(&self.axes, &self.device_ids)
    }
}

/// One kind of attribute.
pub(super) struct Syntax<T> {
    entry: Rule,
    example: &'static str,
    build: fn(Pairs<Rule>) -> Option<T>,
}

pub(super) const MESH: Syntax<MeshText> = Syntax {
    entry: Rule::mesh_attribute,
    example: r#"#sdy.mesh<["x"=2]>"#,
    build: |mut pairs| mesh(pairs.next()?),
};
pub(super) const SHARDING: Syntax<ShardingText> = Syntax {
    entry: Rule::sharding_attribute,
    example: r#"#sdy.sharding<@mesh, [{"x"}, {}]>"#,
    build: |mut pairs| sharding(pairs.next()?),
};
pub(super) const SHARDINGS: Syntax<Vec<ShardingText>> = Syntax {
    entry: Rule::shardings_attribute,
    example: r#"#sdy.sharding_per_value<[<@mesh, [{"x"}, {}]>]>"#,
    build: |pairs| pairs.filter(|pair| pair.as_rule() == Rule::sharding).map(sharding).collect(),
};
pub(super) const MANUAL_AXES: Syntax<Vec<AxisText>> = Syntax {
    entry: Rule::manual_axes_attribute,
    example: r#"#sdy<manual_axes{"x"}>"#,
    build: axes,
};

impl<T> Syntax<T> {
    pub(super) fn parse(&self, attribute: &Attribute) -> Option<T> {
        let Attribute::Opaque(text) = attribute else { return None };
        (self.build)(Grammar::parse(self.entry, text).ok()?)
    }
}

pub(super) fn read<T>(
    op: &RawOp,
    field: Field,
    syntax: Syntax<T>,
    report: &mut Report,
) -> Result<T, Reported> {
    let attribute = op.attribute(field.name);
    attribute.value.and_then(|value| syntax.parse(value)).ok_or_else(|| {
        let message = format!("expected `{}` to have the form `{}`", field.name, syntax.example);
        report.error(rule::sdy::attributes, attribute.span, message).emit()
    })
}

fn name(pair: Pair<Rule>) -> Name {
    pair.as_str().trim_matches('"').into()
}

fn integer(pair: Pair<Rule>) -> Option<i64> {
    pair.as_str().parse().ok()
}

fn mesh(pair: Pair<Rule>) -> Option<MeshText> {
    let mut text = MeshText { axes: Vec::new(), device_ids: Vec::new() };
    for part in pair.into_inner() {
        if part.as_rule() == Rule::mesh_axis {
            let mut fields = part.into_inner();
            text.axes.push((name(fields.next()?), integer(fields.next()?)?));
        } else {
            text.device_ids.push(integer(part)?);
        }
    }
    Some(text)
}

fn axes(pairs: Pairs<Rule>) -> Option<Vec<AxisText>> {
    let axis = |pair: Pair<Rule>| {
        let mut fields = pair.into_inner();
        let name = name(fields.next()?);
        let factor = match fields.next() {
            Some(before) => Some((integer(before)?, integer(fields.next()?)?)),
            None => None,
        };
        Some(AxisText { name, factor })
    };
    pairs.filter(|pair| pair.as_rule() == Rule::axis).map(axis).collect()
}

fn sharding(pair: Pair<Rule>) -> Option<ShardingText> {
    let mut parts = pair.into_inner();
    let source = parts.next()?;
    let mesh = match source.as_rule() {
        Rule::mesh => MeshSource::Inline(mesh(source)?),
        _ => MeshSource::Symbol(name(source)),
    };
    let mut text = ShardingText {
        mesh,
        dimensions: Vec::new(),
        replicated: Vec::new(),
        unreduced: Vec::new(),
    };
    for part in parts {
        match part.as_rule() {
            Rule::dimension => text.dimensions.push(axes(part.into_inner())?),
            Rule::replicated => text.replicated = axes(part.into_inner())?,
            _ => text.unreduced = axes(part.into_inner())?,
        }
    }
    Some(text)
}
