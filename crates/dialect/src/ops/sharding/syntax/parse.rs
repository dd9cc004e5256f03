//! From the text of an attribute to its parts, with the checks that need nothing but that text.

use std::ops::Range;
use std::sync::Arc;

use grammar::sharding::{Grammar, Rule};
use pest::Parser;
use rustc_hash::FxHashSet;
use spec::rule;

use super::{
    Axis, Dimension, Edge, EdgeEnd, Factor, Form, LAST_LETTER, Mapping, Mesh, MeshSource, Move,
    Parsed, Reduction, Sharding, ShardingRule, expected, factor_name,
};
use crate::text::{Numeral, shortened, unescape};
use ir::diagnostic::Finding;
use ir::{Name, Span};

type Pair<'t> = pest::iterators::Pair<'t, Rule>;
type Result<T> = std::result::Result<T, Finding>;

/// Reads `text`, which the source spells at `span`.
pub(crate) fn parse(text: &str, span: Span) -> Result<Parsed> {
    let reader = Reader { span, skipped: skipped(text, span) };
    let mut pairs = Grammar::parse(Rule::attribute, text).map_err(|error| {
        let (token, message) = expected::describe(text, &error);
        Finding::invalid(rule::sdy::syntax, message).at(reader.place(token))
    })?;
    let body = pairs.next().expect("each alternative of the grammar yields a pair");
    let form = match body.as_rule() {
        Rule::mesh => Form::Mesh(reader.mesh(&body)?),
        Rule::sharding => Form::Sharding(reader.sharding(&body)?),
        Rule::shardings => Form::Shardings(reader.all(&body, Rule::sharding, Reader::sharding)?),
        Rule::manual_axes => Form::ManualAxes(reader.axes(&body)?),
        Rule::axis_list => Form::Axes(reader.axes(&body)?),
        Rule::axis_lists => Form::AxisLists(reader.all(&body, Rule::axis_list, Reader::axes)?),
        Rule::moves => Form::Moves(reader.all(&body, Rule::axis_move, Reader::axis_move)?),
        Rule::sharding_rule => Form::Rule(reader.sharding_rule(&body)?),
        Rule::steps => Form::Edges(reader.steps(&body)?),
        Rule::mesh_axis => {
            reader.checked_mesh(&[reader.mesh_axis(&body)?], &[], &body).map(|_| Form::Part)?
        }
        _ => Form::Part,
    };
    Ok(Parsed(form))
}

/// How many bytes at the start of `text` the source leaves out, as pretty forms do. `None` if the source has other
/// text, such as an alias.
fn skipped(text: &str, span: Span) -> Option<usize> {
    let missing = text.len().checked_sub(span.range().len()).filter(|_| span.is_known())?;
    let ends_the_name = |&at: &usize| {
        text.split_at_checked(at).is_some_and(|(name, body)| {
            at == 0 || body.starts_with(['<', '[', '{']) && !name.contains(['[', '{', '(', '@'])
        })
    };
    // A closing `>` may be left out too.
    [missing, missing.saturating_sub(1)].into_iter().find(ends_the_name)
}

struct Reader {
    span: Span,
    skipped: Option<usize>,
}

fn children<'t>(pair: &Pair<'t>, rule: Rule) -> impl Iterator<Item = Pair<'t>> + use<'t> {
    pair.clone().into_inner().filter(move |child| child.as_rule() == rule)
}

fn child<'t>(pair: &Pair<'t>, rule: Rule) -> Pair<'t> {
    children(pair, rule).next().expect("the grammar requires this part")
}

impl Reader {
    fn place(&self, range: Range<usize>) -> Span {
        let whole = self.span.range();
        let placed = || {
            let start = whole.start + range.start.checked_sub(self.skipped?)?;
            (start + range.len() <= whole.end).then(|| Span::new(start..start + range.len()))
        };
        placed().unwrap_or(self.span)
    }

    fn span(&self, pair: &Pair) -> Span {
        let start = pair.as_span().start();
        self.place(start..start + pair.as_str().trim_end().len())
    }

    fn flaw(&self, rule: &'static spec::Rule, pair: &Pair, message: impl Into<String>) -> Finding {
        Finding::invalid(rule, message).at(self.span(pair))
    }

    fn all<T>(
        &self,
        pair: &Pair,
        rule: Rule,
        read: fn(&Self, &Pair) -> Result<T>,
    ) -> Result<Vec<T>> {
        children(pair, rule).map(|child| read(self, &child)).collect()
    }

    fn name(&self, pair: &Pair) -> Result<Name> {
        if pair.as_rule() == Rule::word {
            return Ok(pair.as_str().into());
        }
        let bytes = unescape(pair.as_str()).map_err(|_| {
            self.flaw(rule::syntax::string, pair, "an escape in this string has no meaning")
        })?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    fn integer(&self, pair: &Pair) -> Result<i64> {
        Numeral::new(pair.as_str().trim_start_matches('p')).as_i64().ok_or_else(|| {
            let message = format!("`{}` is out of range here", shortened(pair.as_str()));
            self.flaw(rule::syntax::number, pair, message)
        })
    }

    fn integers(&self, pair: &Pair) -> Result<Vec<i64>> {
        self.all(pair, Rule::integer, Self::integer)
    }

    fn mesh_axis(&self, pair: &Pair) -> Result<(Name, i64)> {
        Ok((self.name(&child(pair, Rule::string))?, self.integer(&child(pair, Rule::integer))?))
    }

    fn mesh(&self, pair: &Pair) -> Result<Mesh> {
        self.checked_mesh(
            &self.all(pair, Rule::mesh_axis, Self::mesh_axis)?,
            &self.integers(pair)?,
            pair,
        )
    }

    fn checked_mesh(&self, axes: &[(Name, i64)], device_ids: &[i64], pair: &Pair) -> Result<Mesh> {
        Mesh::new(axes, device_ids).map_err(|flaw| self.flaw(rule::sdy::mesh, pair, flaw))
    }

    fn axis(&self, pair: &Pair) -> Result<Axis> {
        let factor =
            if let [before, size] = self.integers(pair)?[..] { Some((before, size)) } else { None };
        Ok(Axis { name: self.name(&child(pair, Rule::string))?, factor, span: self.span(pair) })
    }

    fn axes(&self, pair: &Pair) -> Result<Vec<Axis>> {
        self.all(pair, Rule::axis, Self::axis)
    }

    fn dimension(&self, pair: &Pair) -> Result<Dimension> {
        Ok(Dimension {
            axes: self.axes(pair)?,
            is_open: children(pair, Rule::open).next().is_some(),
            priority: self.all(pair, Rule::priority, Self::integer)?.pop(),
            span: self.span(pair),
        })
    }

    fn sharding(&self, pair: &Pair) -> Result<Sharding> {
        let mesh = match children(pair, Rule::symbol).flat_map(Pair::into_inner).next() {
            Some(name) => MeshSource::Symbol(self.name(&name)?),
            None => MeshSource::Inline(Arc::new(self.mesh(&child(pair, Rule::mesh))?)),
        };
        let word = children(pair, Rule::unreduced)
            .find_map(|axes| children(&axes, Rule::reduction).next());
        let is_named = |reduction: &Reduction| {
            word.as_ref().is_some_and(|word| word.as_str() == reduction.name())
        };
        Ok(Sharding {
            mesh,
            dimensions: self.all(pair, Rule::dimension, Self::dimension)?,
            replicated: self.all(pair, Rule::replicated, Self::axes)?.concat(),
            unreduced: self.all(pair, Rule::unreduced, Self::axes)?.concat(),
            reduction: Reduction::ALL.into_iter().find(is_named).unwrap_or(Reduction::Sum),
            span: self.span(pair),
        })
    }

    fn axis_move(&self, pair: &Pair) -> Result<Move> {
        let ends = self.integers(pair)?;
        Ok(Move { axes: self.axes(pair)?, source: ends[0], target: ends[1], span: self.span(pair) })
    }

    fn factor(&self, pair: &Pair) -> Factor {
        let index = match pair.as_str().strip_prefix("z_") {
            Some(number) => LAST_LETTER.saturating_add(number.parse().unwrap_or(usize::MAX)),
            None => usize::from(pair.as_str().as_bytes()[0] - b'i'),
        };
        Factor { index, span: self.span(pair) }
    }

    fn mappings(&self, pair: &Pair) -> Vec<Mapping> {
        let factors = |dimension: Pair| {
            children(&dimension, Rule::factor).map(|factor| self.factor(&factor)).collect()
        };
        let mapping = |tensor: Pair| Mapping {
            dimensions: children(&tensor, Rule::dimension_mapping).map(factors).collect(),
            span: self.span(&tensor),
        };
        children(pair, Rule::tensor_mapping).map(mapping).collect()
    }

    fn sharding_rule(&self, pair: &Pair) -> Result<ShardingRule> {
        let mut read = ShardingRule::default();
        for (index, entry) in children(pair, Rule::factor_size).enumerate() {
            let name = child(&entry, Rule::factor);
            if self.factor(&name).index != index {
                let message = format!(
                    "expected the size of `{}`, found that of `{}`",
                    factor_name(index),
                    shortened(name.as_str())
                );
                return Err(self
                    .flaw(rule::sdy::syntax, &name, message)
                    .help("list the factors in order, from `i` on"));
            }
            read.sizes.push(self.integer(&child(&entry, Rule::integer))?);
        }
        for (side, mappings) in
            [&mut read.operands, &mut read.results].into_iter().zip(children(pair, Rule::mappings))
        {
            *side = self.mappings(&mappings);
        }
        let sets = [
            Rule::reduced_factors,
            Rule::replicated_factors,
            Rule::permuted_factors,
            Rule::blocked_factors,
        ];
        read.sets = sets.map(|set| {
            let listed = children(pair, set).flat_map(|set| children(&set, Rule::listed_factor));
            listed.map(|word| self.factor(&child(&word, Rule::factor))).collect()
        });
        Ok(read)
    }

    fn steps(&self, pair: &Pair) -> Result<Vec<Edge>> {
        let (mut edges, mut seen) = (Vec::new(), FxHashSet::default());
        for step in children(pair, Rule::step) {
            let number = child(&step, Rule::integer);
            let index = self.integer(&number)?;
            if index < 0 || !seen.insert(index) {
                let message = format!("expected a new step number of 0 or more, found {index}");
                return Err(self.flaw(rule::sdy::propagation_edges, &number, message));
            }
            edges.extend(self.all(&step, Rule::edge, Self::edge)?);
        }
        Ok(edges)
    }

    fn edge(&self, pair: &Pair) -> Result<Edge> {
        let (mut ends, mut seen) = (Vec::new(), FxHashSet::default());
        for end in children(pair, Rule::edge_end) {
            let is_result = child(&end, Rule::side).as_str().contains("result");
            let index = self.integer(&child(&end, Rule::integer))?;
            if !seen.insert((is_result, index)) {
                return Err(self.flaw(
                    rule::sdy::propagation_edges,
                    &end,
                    "the edge names this value twice",
                ));
            }
            ends.push(EdgeEnd { is_result, index, span: self.span(&end) });
        }
        Ok(Edge { axis: self.axis(&child(pair, Rule::axis))?, ends })
    }
}
