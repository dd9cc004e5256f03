//! Control flow, calls, tuples and feeds.

use std::collections::BTreeMap;

use dialect::build::NewOp;
use interpreter::Tensor;
use ir::{Attribute, ValueId};
use scalar::{Number, Scalar};

use super::{ANY_RANK, Recipe, Role, any};
use crate::generate::domain::Domain;
use crate::generate::filter::Size;
use crate::generate::graph::Graph;
use crate::generate::proposal::{Proposal, Var, valid};

pub(super) const RECIPES: &[Recipe] = &[
    Recipe::new("if", any, branch).role(Role::Nesting),
    Recipe::new("case", any, branch).role(Role::Nesting),
    Recipe::new("while", any, repeat).role(Role::Nesting),
    Recipe::new("func.call", any, call).role(Role::Nesting),
    Recipe::new("composite", any, call).role(Role::Nesting),
    Recipe::new("tuple", any, tuple).role(Role::Nesting),
    Recipe::new("get_tuple_element", any, tuple).role(Role::Nesting),
    Recipe::new("infeed", any, infeed).role(Role::Feed),
    Recipe::new("outfeed", any, outfeed).role(Role::Feed),
    Recipe::new("after_all", any, outfeed).role(Role::Feed),
    Recipe::new("create_token", any, outfeed).role(Role::Feed),
];

fn subject(graph: &mut Graph, scalar: Scalar) -> Option<Var> {
    Some(graph.any_operand(scalar, ANY_RANK, Domain::ANY)?.0.var)
}

/// Where values need not be known, control flow gives a second tensor like this one. Regions may return any for it.
fn second(graph: &mut Graph) -> Option<Var> {
    if graph.palette.is_portable { None } else { graph.dice.pick(&graph.scope.pool) }
}

fn any_like(graph: &mut Graph, model: &Var) -> Option<ValueId> {
    let like = graph.operand(model.tensor.scalar(), model.tensor.shape(), Domain::ANY)?;
    Some(graph.using(&like.var))
}

fn branch(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let start = subject(graph, scalar)?;
    let count = if name == "if" { 2 } else { graph.dice.size(1, 3) };
    let selector_type = if name == "if" { Scalar::I1 } else { Scalar::I32 };
    let selector = graph.operand(selector_type, &[], Domain::ANY.within(-1, count as i128))?.var;
    let second = second(graph);
    let (mut op, mut outcomes) = (NewOp::new(name, [selector.value]), Vec::new());
    for _ in 0..count {
        let (_, (region, outcome)) = graph.nested(|graph, _| {
            let outcome = graph.transform(start.clone());
            let mut returned = vec![graph.using(&outcome)];
            if let Some(second) = &second {
                returned.push(any_like(graph, second)?);
            }
            Some((graph.builder.close_region(&returned), outcome))
        })?;
        op = op.region(region);
        outcomes.push(outcome);
    }
    let taken = match usize::try_from(selector.tensor.integer(0)) {
        Ok(pred) if name == "if" => 1 - pred,
        index => index.unwrap_or(count).min(count - 1),
    };
    graph.using(&selector);
    let results = graph.add(op)?;
    if let Some(second) = second {
        graph.result(results[1], second.tensor, false);
    }
    Some(graph.result(results[0], outcomes[taken].tensor.clone(), outcomes[taken].is_exact))
}

fn call(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let first = subject(graph, scalar)?;
    let mut operands = vec![first.clone()];
    if graph.dice.percent(50) {
        operands.push(graph.operand(scalar, first.tensor.shape(), Domain::ANY)?.var);
    }
    let (_, (callee, outcome)) = graph.nested(|graph, block| {
        let parameter = |var: &Var| graph.argument(block, var.tensor.clone(), var.is_exact);
        let parameters: Vec<_> = operands.iter().map(parameter).collect::<Option<_>>()?;
        (graph.scope.pool, graph.scope.in_function) = (parameters.clone(), true);
        let outcome = graph.transform(parameters[0].clone());
        let (callee, returned) = (format!("function{}", block.index()), [graph.using(&outcome)]);
        graph.builder.close_function(&callee, &returned);
        Some((callee, outcome))
    })?;
    let operands = Vec::from_iter(operands.iter().map(|var| graph.using(var)));
    let value = graph.one(match name {
        "composite" => NewOp::new(name, operands)
            .with("name", Attribute::string("conform.example"))
            .with("decomposition", Attribute::symbol(&callee)),
        _ => NewOp::call(&callee, operands),
    })?;
    Some(graph.result(value, outcome.tensor, outcome.is_exact))
}

/// A counted loop over one tensor, which a program with feeds also sends out on every trip.
fn repeat(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let start = subject(graph, scalar)?;
    let trips = graph.dice.size(0, 4);
    let limit = graph.input(Tensor::from_number(Scalar::I32, Number::Integer(trips as i128)))?.var;
    let mut operands = vec![graph.integers(&[], [0])?.var.value, graph.using(&start)];
    let second = second(graph);
    operands.extend(second.as_ref().map(|second| graph.using(second)));
    let token = graph.token.filter(|_| graph.scope.depth == 0);
    operands.extend(token);

    let types = graph.builder.types_of(&operands);
    let cond = valid(graph.builder.region(&types, |builder, state| {
        builder.add(NewOp::compare("LT", state[0], limit.value))
    }))?;
    let (scope, (body, carried, outcome)) = graph.nested(|graph, block| {
        let argument = |ty| valid(graph.builder.argument(block, ty));
        let mut state: Vec<_> = types.iter().map(argument).collect::<Option<_>>()?;
        // A float may be rounded by an earlier trip.
        let carried = Var::new(state[1], start.tensor.clone(), false);
        graph.scope.in_loop = graph.palette.is_portable;
        graph.scope.pool.extend(second.clone().map(|second| Var { value: state[2], ..second }));
        graph.scope.pool.push(carried.clone());
        let outcome = graph.transform(carried.clone());
        state[1] = graph.using(&outcome);
        if let Some(second) = &second {
            state[2] = any_like(graph, second)?;
        }
        let one = graph.integers(&[], [1])?.var.value;
        state[0] = graph.one(NewOp::new("add", [state[0], one]))?;
        if let Some(token) = state.last_mut().filter(|_| token.is_some()) {
            *token = graph.one(NewOp::new("outfeed", [outcome.value, *token]))?;
        }
        Some((graph.builder.close_region(&state), carried, outcome))
    })?;

    let trip = |value, _| replay(&scope.ops, (carried.value, value), &outcome, graph.palette.size);
    let last = (0..trips).try_fold(start.tensor, trip)?;
    let results = graph.add(NewOp::new(name, operands).region(cond).region(body))?;
    if token.is_some() {
        graph.token = results.last().copied();
    }
    if let Some(second) = second {
        graph.result(results[2], second.tensor, false);
    }
    Some(graph.result(results[1], last, false))
}

/// The value of `outcome` after one more trip, if every op is still defined on it.
fn replay(
    ops: &[(Proposal, Vec<ValueId>)],
    carried: (ValueId, Tensor),
    outcome: &Var,
    size: Size,
) -> Option<Tensor> {
    let mut values = BTreeMap::from([carried]);
    for (op, results) in ops {
        let mut op = op.clone();
        for operand in &mut op.operands {
            if let Some(now) = values.get(&operand.var.value) {
                operand.var.tensor = now.clone();
            }
        }
        values.extend(results.iter().copied().zip(op.portable_results(false, size)?));
    }
    Some(values.remove(&outcome.value).unwrap_or_else(|| outcome.tensor.clone()))
}

fn tuple(graph: &mut Graph, _: &'static str, scalar: Scalar) -> Option<Var> {
    let (wanted, count) = (subject(graph, scalar)?, graph.dice.size(1, 3));
    let other = |_| Some(graph.operand(scalar, &[], Domain::ANY)?.var.value);
    let mut parts: Vec<_> = (1..count).map(other).collect::<Option<_>>()?;
    let index = graph.dice.size(0, count - 1);
    parts.insert(index, graph.using(&wanted));
    let tuple = graph.one(NewOp::new("tuple", parts))?;
    let part = NewOp::new("get_tuple_element", [tuple]).with("index", Attribute::i32(index as i32));
    let value = graph.one(part)?;
    Some(graph.result(value, wanted.tensor, wanted.is_exact))
}

/// The token that the next feed op takes. All feeds lie on one chain.
fn token(graph: &mut Graph, name: &str) -> Option<ValueId> {
    let mut before = Vec::from_iter(graph.token.take());
    if before.is_empty() || name == "create_token" {
        let source = if name == "create_token" { name } else { "after_all" };
        before.push(graph.one(NewOp::new(source, []))?);
    }
    match before[..] {
        [only] if name != "after_all" => Some(only),
        _ => graph.one(NewOp::new("after_all", before)),
    }
}

fn infeed(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let mut entries = Vec::new();
    for _ in 0..graph.dice.size(1, 2) {
        let shape = graph.shape(ANY_RANK)?;
        entries.push(Domain::ANY.draw(&mut graph.dice, scalar, &shape, graph.edges)?);
    }
    graph.infeed.extend(entries.iter().cloned());
    let op = NewOp::new(name, [token(graph, name)?]);
    let op = entries.iter().fold(op, |op, entry| op.result(entry.ty()));
    let mut values = graph.add(op.result(ir::Type::Token))?;
    graph.token = values.pop();
    let received = values.into_iter().zip(entries).map(|(value, it)| graph.result(value, it, true));
    Vec::from_iter(received).into_iter().next()
}

fn outfeed(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let sent = subject(graph, scalar)?;
    let mut operands = vec![graph.using(&sent)];
    if graph.dice.percent(30) {
        operands.push(subject(graph, scalar)?.value);
    }
    operands.push(token(graph, name)?);
    graph.token = Some(graph.one(NewOp::new("outfeed", operands))?);
    Some(sent)
}
