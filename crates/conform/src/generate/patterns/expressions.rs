//! Elementwise expressions on which algebra is tempted to do more than it may.

use interpreter::Tensor;
use scalar::{Number, Scalar};

use crate::generate::graph::Graph;
use crate::generate::ops;
use crate::generate::proposal::Var;

/// `a|b` is either op, a word of [`CLASSES`] any of its ops, and `back` a conversion to the type of `x`. The leaves are:
///
/// | Leaf | Stands for |
/// |---|---|
/// | `x`, `y`, `z` | data |
/// | `p` | booleans |
/// | `c`, `d`, `e` | special constants |
/// | `b` | a boolean constant |
/// | `k`, `n` | constant counts of bits |
/// | `i`, `j` | an `iota` |
const FORMS: &str = "
    binary(x,c) binary(x,c) binary(x,c) binary(c,x) binary(c,x) binary(x,x) binary(c,d) binary(i,c) binary(i,j)
    unary(c) unary(i) unary(unary(x)) unary(unary(x)) unary(binary(x,c)) unary(binary(x,x)) binary(unary(x),c)
    binary(unary(x),x) binary(unary(x),unary(y)) binary(binary(x,c),d) binary(binary(x,y),x)

    arith(arith(x,c),d) arith(c,arith(d,x)) arith(arith(c,x),d) arith(c,arith(x,d)) arith(arith(x,c),arith(y,d))
    add|subtract(multiply|divide(x,c),multiply|divide(y,c)) add|subtract(multiply|divide(x,z),multiply|divide(y,z))
    arith(arith(x,y),y) arith(x,arith(y,x)) arith(x,arith(y,z)) arith(arith(x,y),z) arith(arith(x,y),arith(z,x))
    arith(negate|abs(x),negate|abs(y)) arith(negate(x),c) negate|abs(arith(x,y)) subtract(x,multiply(divide(x,c),c))
    divide|remainder(x,c) divide|remainder(divide|remainder(x,c),d) divide|remainder(add|multiply(i,c),d)
    divide|remainder(add|multiply(x,c),c) divide|remainder(i,c) divide|remainder(abs(x),c)

    power(x,c) power(c,x) power(power(x,c),d) power(function(x),c) divide(x,power(y,c)) arith(power(x,c),power(x,d))
    arith(function(x),function(y)) arith(function(x),function(x)) divide(y,function(x)) function(power(x,c))
    function(multiply(x,x)) function(divide(1,x)) function(function(x)) abs(function(x)) function(abs|negate(x))
    log(exponential(x)) exponential(log(x)) log(add(x,1)) subtract(exponential(x),1)
    divide(1,add(1,exponential(negate(x))))

    order(order(x,c),d) order(c,order(d,x)) order(x,order(x,y)) order(y,clamp(y,x,z)) order(clamp(c,x,d),e)
    clamp(c,x,d) clamp(c,clamp(d,x,e),e) clamp(x,x,y) clamp(y,x,y) clamp(x,c,y) clamp(c,i,d) clamp(c,d,e)
    order(unary(x),c) order(unary(x),unary(y)) unary(order(x,c))

    compare(x,c) compare(c,x) compare(x,x) compare(c,d) compare(i,c) compare(i,j) compare(arith(x,c),d)
    compare(arith(i,c),d) compare(unary(x),c) compare(unary(x),x) compare(order(x,y),x) compare(order(x,c),d)
    compare(subtract(x,y),0) compare(negate|not(x),negate|not(y)) compare(multiply(x,x),0) compare(convert(x),c)
    compare(back(p),c) compare(compare(x,y),c) not(compare(x,y)) bit(compare(x,c),compare(x,d))
    bit(compare(x,y),compare(y,x)) back(compare(x,c))

    select(compare(x,y),x,y) select(compare(x,y),y,x) select(compare(x,c),x,c) select(compare(x,c),c,x)
    select(compare(x,0),x,negate(x)) select(compare(x,x),x,y) select(compare(i,c),x,y) select(not(p),x,y)
    select(p,x,x) select(p,c,d) select(b,x,y) select(p,select(p,x,y),z) binary(x,select(p,c,y))
    binary(select(p,c,d),x) binary(x,back(p)) binary(back(p),x) binary(back(p),c) unary(back(p))

    bit(bit(x,c),d) bit(x,not(x)) bit(x,bit(x,y)) not(bit(not(x),y)) add(not(x),1) shift(x,k) shift(c,k)
    shift(shift(x,k),k) shift(shift(x,k),n) bit(shift(x,k),shift(x,n)) bit(shift(x,k),c) shift(bit(x,c),k)
    compare(shift(x,k),c) compare(bit(x,c),d)

    convert(c) convert(i) convert(convert(x)) back(convert(x)) back(convert(convert(x))) back(unary(convert(x)))
    back(binary(convert(x),c)) convert(binary(x,c)) convert(unary(x)) bitcast_convert(bitcast_convert(x))
    bitcast_convert(c) unary(bitcast_convert(x)) reduce_precision(reduce_precision(x)) reduce_precision(c)
    real|imag|abs(complex(x,y)) complex(real|imag(x),imag|real(x)) binary(complex(x,c),complex(y,d))
";

const CLASSES: [(&str, &str); 7] = [
    ("arith", "add|subtract|multiply|divide"),
    ("order", "maximum|minimum"),
    ("bit", "and|or|xor"),
    ("shift", "shift_left|shift_right_arithmetic|shift_right_logical"),
    ("binary", "arith|arith|order|bit|shift|remainder|power|atan2"),
    (
        "function",
        "sqrt|rsqrt|cbrt|exponential|exponential_minus_one|log|log_plus_one|logistic|sine|cosine|tanh",
    ),
    (
        "unary",
        "function|abs|abs|negate|negate|sign|not|popcnt|count_leading_zeros|floor|ceil|round_nearest_afz|\
         round_nearest_even|is_finite",
    ),
];

pub(super) fn draw(graph: &mut Graph, scalar: Scalar) -> Option<Var> {
    let form = graph.dice.pick(&Vec::from_iter(FORMS.split_whitespace()))?;
    let shape = graph.nonempty_shape(0..=3)?;
    let mut expression = Expression { scalar, shape, leaves: Vec::new(), picks: Vec::new() };
    expression.term(graph, form, scalar)
}

/// The ops that a word of a form stands for.
fn members(word: &'static str) -> Vec<&'static str> {
    let expanded = |name| match CLASSES.iter().find(|(class, _)| *class == name) {
        Some((_, ops)) => members(ops),
        None => vec![name],
    };
    word.split('|').flat_map(expanded).collect()
}

/// The terms between the commas that no bracket encloses.
fn arguments(list: &'static str) -> Vec<&'static str> {
    let mut depth = 0;
    let separates = |letter: char| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ',' && depth == 0
    };
    list.split(separates).collect()
}

struct Expression {
    scalar: Scalar,
    shape: Vec<usize>,
    leaves: Vec<(&'static str, Var)>,
    /// The op that each word has stood for. Rules mostly match an op beside its like.
    picks: Vec<(&'static str, &'static str)>,
}

impl Expression {
    /// A leaf takes the type `scalar`, which is that of the operand before it.
    fn term(&mut self, graph: &mut Graph, term: &'static str, scalar: Scalar) -> Option<Var> {
        let Some((word, list)) = term.strip_suffix(')').and_then(|term| term.split_once('('))
        else {
            return self.leaf(graph, term, scalar);
        };
        let (mut operands, mut scalar) = (Vec::<Var>::new(), self.scalar);
        for argument in arguments(list) {
            operands.push(self.term(graph, argument, scalar)?);
            if word != "select" || operands.len() > 1 {
                scalar = operands.last()?.tensor.scalar();
            }
        }
        let alike = &operands[usize::from(word == "select")..];
        alike.iter().all(|operand| operand.tensor.scalar() == scalar).then_some(())?;
        match word {
            "back" => graph.convert(operands.pop()?, self.scalar),
            "clamp" if scalar.is_complex() => None,
            "select" | "clamp" => graph.exact(word, &operands),
            _ => {
                let name = self.pick(graph, word, scalar)?;
                graph.apply(name, &operands)
            }
        }
    }

    fn pick(&mut self, graph: &mut Graph, word: &'static str, ty: Scalar) -> Option<&'static str> {
        if let Some((_, name)) = self.picks.iter().find(|(earlier, _)| *earlier == word)
            && graph.dice.percent(40)
        {
            return Some(name);
        }
        let mut names = members(word);
        names.retain(|&name| {
            graph.palette.has(name) && ops::named(name).is_some_and(|recipe| (recipe.takes)(ty))
        });
        let name = graph.dice.pick(&names)?;
        self.picks.push((word, name));
        Some(name)
    }

    fn leaf(&mut self, graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
        let (shape, scalar) =
            (&self.shape, if matches!(name, "p" | "b") { Scalar::I1 } else { scalar });
        let mut known = self.leaves.iter();
        if let Some((_, var)) = known.find(|(it, var)| *it == name && var.is(scalar, shape)) {
            return Some(var.clone());
        }
        let var = match name {
            "x" | "y" | "z" | "p" => graph.start(scalar, shape)?,
            "c" | "d" | "e" | "b" => special_constant(graph, scalar, shape)?,
            "k" | "n" => {
                let count = graph.dice.between(0, i128::from(scalar.bits()) - 1);
                graph.splat(scalar, shape, Number::Integer(count))?
            }
            "i" | "j" => {
                let axis = graph.dice.pick(&Vec::from_iter(0..shape.len()))?;
                graph.iota(scalar, shape, axis)?
            }
            number => graph.splat(scalar, shape, Number::Integer(number.parse().ok()?))?,
        };
        self.leaves.push((name, var.clone()));
        Some(var)
    }
}

/// Mostly one number in all places. A rule that looks only at the first fails on the others.
fn special_constant(graph: &mut Graph, scalar: Scalar, shape: &[usize]) -> Option<Var> {
    let first = special_number(graph, scalar)?;
    if graph.dice.percent(80) {
        return graph.splat(scalar, shape, first);
    }
    let few = [first, special_number(graph, scalar)?, special_number(graph, scalar)?];
    let tensor = Tensor::from_numbers(scalar, shape, std::iter::from_fn(|| graph.dice.pick(&few)));
    Some(graph.constant(tensor)?.var)
}

fn special_number(graph: &mut Graph, scalar: Scalar) -> Option<Number> {
    let dice = &mut graph.dice;
    if let Some((least, greatest)) = scalar.integer_range() {
        let power = 1 << dice.between(0, i128::from(scalar.bits()) - 1);
        let small = dice.between(-9, 9);
        let values = [0, 0, 1, 1, -1, 2, small, small, power, power - 1, -power, least, greatest];
        return Some(Number::Integer(scalar.wrap(dice.pick(&values)?)));
    }
    let mut values = vec![0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0, 0.5, 0.5, 3.0, 4.0, 1.5];
    if graph.edges && scalar.is_float() && scalar.bits() >= 16 {
        values.extend([f64::INFINITY, f64::INFINITY, f64::NAN]);
    }
    let value = dice.pick(&values)?;
    let value = if !value.is_nan() && dice.percent(35) { -value } else { value };
    let is_imaginary = scalar.is_complex() && dice.percent(20);
    Some(if is_imaginary { Number::Complex(0.0, value) } else { Number::Float(value) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(term: &'static str) {
        let Some((word, list)) = term.split_once('(') else {
            return assert!("xyzpcdebknij01".contains(term) && term.len() == 1, "{term}");
        };
        assert!(members(word).iter().all(|&op| op == "back" || ops::named(op).is_some()), "{word}");
        arguments(list.strip_suffix(')').unwrap()).into_iter().for_each(check);
    }

    #[test]
    fn each_form_is_made_of_known_ops_and_leaves() {
        FORMS.split_whitespace().for_each(check);
    }
}
