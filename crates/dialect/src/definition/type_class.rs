//! Sets of types that an operand or result may have.

use std::fmt;

use scalar::{Class, Scalar};

use ir::diagnostic::alternatives;
use ir::{Element, Quantized, Shape, TensorType, Type};

/// Sets of element types, joined with `|`.
pub mod elements {
    pub const BOOLEAN: u32 = 1;
    pub const SIGNED: u32 = 1 << 1;
    pub const UNSIGNED: u32 = 1 << 2;
    /// `f32` and `f64`.
    pub const WIDE_FLOAT: u32 = 1 << 3;
    /// `f16` and `bf16`.
    pub const HALF_FLOAT: u32 = 1 << 9;
    /// Of 8 bits and fewer.
    pub const BYTE_FLOAT: u32 = 1 << 4;
    pub const COMPLEX: u32 = 1 << 5;
    pub const PER_TENSOR: u32 = 1 << 6;
    pub const PER_AXIS: u32 = 1 << 7;
    pub const INDEX: u32 = 1 << 8;

    pub const INTEGER: u32 = SIGNED | UNSIGNED;
    pub const FLOAT: u32 = WIDE_FLOAT | HALF_FLOAT | BYTE_FLOAT;
    pub const QUANTIZED: u32 = PER_TENSOR | PER_AXIS;
    pub const UNQUANTIZED: u32 = BOOLEAN | INTEGER | FLOAT | COMPLEX;
}

use elements::*;

#[derive(Clone, Copy)]
pub struct TypeClass {
    elements: u32,
    rank: Option<usize>,
    static_shape: bool,
    unranked: bool,
    token: bool,
    tuple: bool,
    buffer: bool,
    future: bool,
    custom: Option<Custom>,
}

#[derive(Clone, Copy)]
struct Custom {
    description: &'static str,
    accepts: fn(&Type) -> bool,
}

impl TypeClass {
    /// A ranked tensor that is not quantized per axis.
    pub const TENSOR: TypeClass = TypeClass::tensor(UNQUANTIZED | PER_TENSOR);
    /// A ranked tensor, quantized in either way or not at all.
    pub const ANY_TENSOR: TypeClass = TypeClass::tensor(UNQUANTIZED | QUANTIZED);
    pub const TOKEN: TypeClass = TypeClass::tensor(0).or_token();
    pub const ANY: TypeClass = TypeClass::custom("any type", |_| true);

    /// Ranked tensors of the given `elements`.
    pub const fn tensor(elements: u32) -> TypeClass {
        TypeClass {
            elements,
            rank: None,
            static_shape: false,
            unranked: false,
            token: false,
            tuple: false,
            buffer: false,
            future: false,
            custom: None,
        }
    }

    /// `description` completes "expected ...".
    pub const fn custom(description: &'static str, accepts: fn(&Type) -> bool) -> TypeClass {
        TypeClass { custom: Some(Custom { description, accepts }), ..TypeClass::tensor(0) }
    }

    pub const fn rank(self, rank: usize) -> TypeClass {
        TypeClass { rank: Some(rank), ..self }
    }

    pub const fn static_shape(self) -> TypeClass {
        TypeClass { static_shape: true, ..self }
    }

    pub const fn or_unranked(self) -> TypeClass {
        TypeClass { unranked: true, ..self }
    }

    pub const fn or_token(self) -> TypeClass {
        TypeClass { token: true, ..self }
    }

    /// Also nested tuples of tensors, buffers and tokens; of unranked tensors only with `or_unranked`.
    pub const fn or_tuple(self) -> TypeClass {
        TypeClass { tuple: true, ..self }
    }

    pub const fn or_buffer(self) -> TypeClass {
        TypeClass { buffer: true, ..self }
    }

    pub const fn or_future(self) -> TypeClass {
        TypeClass { future: true, ..self }
    }

    pub fn accepts(&self, ty: &Type) -> bool {
        if let Some(custom) = self.custom {
            return (custom.accepts)(ty);
        }
        match ty {
            Type::Tensor(tensor) => self.accepts_tensor(tensor),
            Type::Unranked(element) => self.unranked && self.elements & set_of(element) != 0,
            Type::Token => self.token,
            Type::Tuple(_) => {
                let leaf_class = TypeClass {
                    unranked: self.unranked,
                    ..TypeClass::ANY_TENSOR.or_token().or_buffer()
                };
                self.tuple && ty.leaves().all(|leaf| leaf_class.accepts(leaf))
            }
            Type::Buffer(buffer) => {
                self.buffer && set_of(&buffer.element) & (UNQUANTIZED | PER_TENSOR) != 0
            }
            Type::Future(_) => self.future,
            Type::Element(_) | Type::Function(_) | Type::Opaque(_) | Type::Invalid => false,
        }
    }

    fn accepts_tensor(&self, tensor: &TensorType) -> bool {
        self.elements & set_of(&tensor.element) != 0
            && self.rank.is_none_or(|rank| rank == tensor.rank())
            && (!self.static_shape || tensor.shape.is_static())
            && tensor
                .element
                .as_quantized()
                .is_none_or(|quantized| axis_flaw(quantized, &tensor.shape).is_none())
    }
}

/// The one set that holds `element`, or none for a type that StableHLO does not allow.
fn set_of(element: &Element) -> u32 {
    match element {
        Element::Scalar(Scalar::F32 | Scalar::F64) => WIDE_FLOAT,
        Element::Scalar(Scalar::F16 | Scalar::BF16) => HALF_FLOAT,
        Element::Scalar(scalar) => match scalar.class() {
            Class::Boolean => BOOLEAN,
            Class::Signed => SIGNED,
            Class::Unsigned => UNSIGNED,
            Class::Float => BYTE_FLOAT,
            Class::Complex => COMPLEX,
        },
        Element::Index => INDEX,
        Element::Quantized(quantized) if parameter_flaw(quantized).is_some() => 0,
        Element::Quantized(quantized) if quantized.is_per_axis() => PER_AXIS,
        Element::Quantized(_) => PER_TENSOR,
        Element::Other(_) => 0,
    }
}

fn parameter_flaw(quantized: &Quantized) -> Option<String> {
    let Quantized { storage_min, storage_max, zero_points, .. } = quantized;
    let point = zero_points.iter().find(|point| !(storage_min..=storage_max).contains(point))?;
    Some(format!(
        "the zero point {point} is outside the storage range {storage_min} to {storage_max}"
    ))
}

pub(crate) fn axis_flaw(quantized: &Quantized, shape: &Shape) -> Option<String> {
    let dimension = quantized.dimension?;
    match usize::try_from(dimension).ok().and_then(|axis| shape.get(axis)) {
        None => Some(format!(
            "the quantization dimension is {dimension}, but the rank is {}",
            shape.rank()
        )),
        Some(&Some(size)) if size != quantized.scales.len() as i64 => Some(format!(
            "dimension {dimension} has size {size}, so it needs that many scales, not {}",
            quantized.scales.len()
        )),
        Some(_) => None,
    }
}

/// Why no StableHLO op takes `ty`, where the reason is easy to miss.
pub(crate) fn hidden_flaw(ty: &Type) -> Option<String> {
    ty.leaves().find_map(|leaf| match (leaf, leaf.element()?) {
        (_, Element::Quantized(quantized)) => {
            parameter_flaw(quantized).or_else(|| axis_flaw(quantized, &leaf.as_tensor()?.shape))
        }
        (Type::Element(element), _) => {
            Some(format!("a single number is a tensor of rank 0: `tensor<{element}>`"))
        }
        (_, Element::Other(name)) if name.starts_with("si") => {
            Some(format!("StableHLO spells this signed type `{}`", &name[1..]))
        }
        (_, Element::Other(name)) => Some(format!("`{name}` is not an element type of StableHLO")),
        (Type::Unranked(_), _) => Some("give the tensor a rank; a size may stay `?`".to_owned()),
        _ => None,
    })
}

impl fmt::Display for TypeClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(custom) = self.custom {
            return f.write_str(custom.description);
        }
        let others = [
            (self.token, "a token"),
            (self.tuple, "a tuple"),
            (self.buffer, "a buffer"),
            (self.future, "a future"),
        ];
        let tensor = (self.elements != 0).then(|| self.describe_tensor());
        let kinds = tensor
            .as_deref()
            .into_iter()
            .chain(others.iter().filter(|other| other.0).map(|other| other.1));
        f.write_str(&alternatives(&kinds.collect::<Vec<_>>()))
    }
}

impl TypeClass {
    fn describe_tensor(&self) -> String {
        const NAMES: [(u32, &str); 12] = [
            (BOOLEAN, "booleans"),
            (INTEGER, "integers"),
            (SIGNED, "signed integers"),
            (UNSIGNED, "unsigned integers"),
            (INDEX, "`index`"),
            (FLOAT, "floats"),
            (WIDE_FLOAT | HALF_FLOAT, "16-, 32- or 64-bit floats"),
            (WIDE_FLOAT, "32- or 64-bit floats"),
            (COMPLEX, "complex numbers"),
            (QUANTIZED, "quantized values"),
            (PER_TENSOR, "per-tensor quantized values"),
            (PER_AXIS, "per-axis quantized values"),
        ];
        let mut text =
            String::from(if self.static_shape { "a statically shaped tensor" } else { "a tensor" });
        if self.elements == TypeClass::TENSOR.elements {
            text += " (not quantized per axis)";
        } else if self.elements != TypeClass::ANY_TENSOR.elements {
            let (mut left, mut names) = (self.elements, Vec::new());
            for (set, name) in NAMES {
                if left & set == set {
                    left &= !set;
                    names.push(name);
                }
            }
            text += &format!(" of {}", alternatives(&names));
        }
        self.rank.map_or(text.clone(), |rank| format!("{text} with rank {rank}"))
    }
}
