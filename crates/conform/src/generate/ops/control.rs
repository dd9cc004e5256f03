//! Control flow, calls, tuples and feeds.

use std::collections::BTreeMap;

use interpreter::Tensor;
use scalar::{Number, Scalar};

use super::{ANY_RANK, Recipe, Role, any};
use crate::generate::domain::Domain;
use crate::generate::graph::Graph;
use crate::generate::step::{Step, Var};
use crate::generate::text::{self, Typed};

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

const TOKEN: &str = "!stablehlo.token";

fn subject(graph: &mut Graph, scalar: Scalar) -> Option<Var> {
    Some(graph.any_operand(scalar, ANY_RANK, Domain::ANY)?.0.var)
}

fn branch(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let start = subject(graph, scalar)?;
    let count = if name == "if" { 2 } else { graph.dice.size(1, 3) };
    let selector_type = if name == "if" { Scalar::I1 } else { Scalar::I32 };
    let selector = graph.operand(selector_type, &[], Domain::ANY.within(-1, count as i128))?.var;
    let (mut regions, mut outcomes) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let (scope, outcome) = graph.nested(|graph| graph.transform(start.clone()));
        regions.push(text::region(&[], &scope.body, &[graph.using(&outcome)]));
        outcomes.push(outcome);
    }
    let taken = match usize::try_from(selector.tensor.integer(0)) {
        Ok(pred) if name == "if" => 1 - pred,
        index => index.unwrap_or(count).min(count - 1),
    };
    let result = graph.result(outcomes[taken].tensor.clone(), outcomes[taken].is_exact);
    let operands = [graph.using(&selector)];
    graph.write(name, &operands, &regions, "", &[result.typed()]);
    Some(result)
}

fn call(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let first = subject(graph, scalar)?;
    let mut operands = vec![first.clone()];
    if graph.dice.percent(50) {
        operands.push(graph.operand(scalar, first.tensor.shape(), Domain::ANY)?.var);
    }
    let parameters: Vec<_> =
        operands.iter().map(|var| graph.var(var.tensor.clone(), var.is_exact)).collect();
    let (scope, outcome) = graph.nested(|graph| {
        (graph.scope.pool, graph.scope.in_function) = (parameters.clone(), true);
        graph.transform(parameters[0].clone())
    });
    let callee = format!("@function{}", parameters[0].id);
    let parameters: Vec<_> = parameters.iter().map(Var::typed).collect();
    let returned = [graph.using(&outcome)];
    graph.functions +=
        &text::function(&format!("private {callee}"), &parameters, &scope.body, &returned);
    let attributes = match name {
        "composite" => format!("name = \"conform.example\", decomposition = {callee}"),
        _ => format!("callee = {callee}"),
    };
    let result = graph.result(outcome.tensor, outcome.is_exact);
    let operands: Vec<_> = operands.iter().map(|var| graph.using(var)).collect();
    graph.write(name, &operands, &[], &attributes, &[result.typed()]);
    Some(result)
}

/// A counted loop over one tensor, which a program with feeds also sends out on every trip.
fn repeat(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let start = subject(graph, scalar)?;
    let trips = graph.dice.size(0, 4);
    let limit = graph.input(Tensor::from_number(Scalar::I32, Number::Integer(trips as i128))).var;
    let mut operands = vec![graph.integers(&[], [0]).var.typed(), graph.using(&start)];
    let feeds = graph.scope.depth == 0 && graph.token.is_some();
    operands.extend(graph.token.clone().filter(|_| feeds));
    let renamed = |graph: &mut Graph| Vec::from_iter(operands.iter().map(|(_, ty)| graph.name(ty)));

    let (arguments, goes_on) = (renamed(graph), [graph.name("tensor<i1>")]);
    let compared = [arguments[0].clone(), limit.typed()];
    let test = text::op("compare", &compared, &[], &text::comparison("LT"), &goes_on);
    let cond = text::region(&arguments, &test, &goes_on);

    // A float may be rounded by an earlier trip.
    let carried = graph.var(start.tensor.clone(), false);
    let (mut arguments, mut returned) = (renamed(graph), renamed(graph));
    arguments[1] = carried.typed();
    let (scope, outcome) = graph.nested(|graph| {
        graph.scope.in_loop = true;
        graph.scope.pool.push(carried.clone());
        let outcome = graph.transform(carried.clone());
        returned[1] = graph.using(&outcome);
        let terms = [arguments[0].clone(), graph.integers(&[], [1]).var.typed()];
        graph.write("add", &terms, &[], "", &returned[..1]);
        if feeds {
            graph.write(
                "outfeed",
                &[outcome.typed(), arguments[2].clone()],
                &[],
                "",
                &returned[2..],
            );
        }
        outcome
    });
    let body = text::region(&arguments, &scope.body, &returned);

    let trip = |value, _| replay(&scope.steps, (carried.id, value), &outcome);
    let result = graph.result((0..trips).try_fold(start.tensor, trip)?, false);
    let mut results = renamed(graph);
    results[1] = result.typed();
    if feeds {
        graph.token = results.last().cloned();
    }
    graph.write(name, &operands, &[cond, body], "", &results);
    Some(result)
}

/// The value of `outcome` after one more trip, if every op is still defined on it.
fn replay(steps: &[(Step, Vec<usize>)], carried: (usize, Tensor), outcome: &Var) -> Option<Tensor> {
    let mut values = BTreeMap::from([carried]);
    for (step, results) in steps {
        let mut step = step.clone();
        for operand in &mut step.operands {
            values
                .get(&operand.var.id)
                .into_iter()
                .for_each(|now| operand.var.tensor = now.clone());
        }
        values.extend(results.iter().copied().zip(step.evaluate(false)?));
    }
    Some(values.remove(&outcome.id).unwrap_or_else(|| outcome.tensor.clone()))
}

fn tuple(graph: &mut Graph, _: &'static str, scalar: Scalar) -> Option<Var> {
    let (wanted, count) = (subject(graph, scalar)?, graph.dice.size(1, 3));
    let other = |_| Some(graph.operand(scalar, &[], Domain::ANY)?.var.typed());
    let mut parts: Vec<_> = (1..count).map(other).collect::<Option<_>>()?;
    let index = graph.dice.size(0, count - 1);
    parts.insert(index, graph.using(&wanted));
    let tuple = [graph.name(&format!("tuple<{}>", text::types(&parts)))];
    graph.write("tuple", &parts, &[], "", &tuple);
    let result = graph.result(wanted.tensor, wanted.is_exact);
    graph.write(
        "get_tuple_element",
        &tuple,
        &[],
        &format!("index = {index} : i32"),
        &[result.typed()],
    );
    Some(result)
}

/// The token that the next feed op takes, and the one that it gives. All feeds lie on one chain.
fn tokens(graph: &mut Graph, name: &str) -> (Typed, Typed) {
    let mut before = Vec::from_iter(graph.token.take());
    if before.is_empty() || name == "create_token" {
        let fresh = [graph.name(TOKEN)];
        graph.write(if name == "create_token" { name } else { "after_all" }, &[], &[], "", &fresh);
        before.extend(fresh);
    }
    if before.len() > 1 || name == "after_all" {
        let joined = vec![graph.name(TOKEN)];
        graph.write("after_all", &before, &[], "", &joined);
        before = joined;
    }
    let after = graph.name(TOKEN);
    graph.token = Some(after.clone());
    (before.remove(0), after)
}

fn infeed(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let mut received = Vec::new();
    for _ in 0..graph.dice.size(1, 2) {
        let shape = graph.shape(ANY_RANK)?;
        let tensor = Domain::ANY.draw(&mut graph.dice, scalar, &shape, graph.edges)?;
        graph.infeed.push(tensor.clone());
        received.push(graph.result(tensor, true));
    }
    let (before, after) = tokens(graph, name);
    let results: Vec<_> = received.iter().map(Var::typed).chain([after]).collect();
    graph.write(name, &[before], &[], "", &results);
    received.into_iter().next()
}

fn outfeed(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let sent = subject(graph, scalar)?;
    let mut operands = vec![graph.using(&sent)];
    if graph.dice.percent(30) {
        operands.push(subject(graph, scalar)?.typed());
    }
    let (before, after) = tokens(graph, name);
    operands.push(before);
    graph.write("outfeed", &operands, &[], "", &[after]);
    Some(sent)
}
