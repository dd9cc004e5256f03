//! The elements of small tensors: known numbers, scalar registers, or lanes of 128-bit vectors.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::types::{F32, F32X4, F64, F64X2, I8, I8X16, I32X4, I64X2};
use cranelift_codegen::ir::{ConstantData, Endianness, InstBuilder, MemFlagsData, Type, Value};
use rustc_hash::FxHashMap;
use scalar::Scalar;

use super::emitter::Emitter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Element {
    /// The bytes that store it.
    Known(u64),
    /// A boolean is 0 or 1 in a scalar, and fills its lane in a vector.
    Computed {
        value: Value,
        lane: Option<u8>,
        /// If it is a NaN, it stands for the canonical one. Arithmetic does not care, so this is put right late.
        is_raw: bool,
    },
}

impl Element {
    pub(super) fn of(value: Value) -> Element {
        Element::Computed { value, lane: None, is_raw: false }
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Element {
        Element::Known(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    pub(super) fn known(self) -> Option<u64> {
        if let Element::Known(bits) = self { Some(bits) } else { None }
    }

    pub(super) fn in_vector(self) -> Option<(Value, u8)> {
        if let Element::Computed { value, lane, .. } = self { Some((value, lane?)) } else { None }
    }

    pub(super) fn is_raw(self) -> bool {
        matches!(self, Element::Computed { is_raw: true, .. })
    }
}

/// Narrow floats are held as their codes.
pub(super) fn machine_type(scalar: Scalar) -> Type {
    match scalar {
        Scalar::F32 => F32,
        Scalar::F64 => F64,
        _ => Type::int_with_byte_size(scalar.size() as u16).expect("no real type is wider"),
    }
}

pub(super) fn vector_type(scalar: Scalar) -> Option<Type> {
    match scalar {
        Scalar::F32 => Some(F32X4),
        Scalar::F64 => Some(F64X2),
        Scalar::I32 | Scalar::U32 => Some(I32X4),
        Scalar::I64 | Scalar::U64 => Some(I64X2),
        _ => None,
    }
}

pub(super) fn is_uniform(elements: &[Element]) -> bool {
    elements.iter().all(|element| *element == elements[0])
}

pub(super) fn are_lanes(elements: &[Element]) -> bool {
    elements.iter().all(|element| element.in_vector().is_some())
}

pub(super) fn are_known(elements: &[Element]) -> bool {
    elements.iter().all(|element| element.known().is_some())
}

/// Making a vector of them takes about one instruction.
pub(super) fn pack_cheaply(elements: &[Element]) -> bool {
    is_uniform(elements) || are_lanes(elements) || are_known(elements)
}

impl Emitter<'_> {
    pub(super) fn type_of(&self, value: Value) -> Type {
        self.builder.func.dfg.value_type(value)
    }

    /// The elements of a scalar or a vector.
    pub(super) fn unpack(
        &self,
        value: Value,
        is_raw: bool,
    ) -> impl Iterator<Item = Element> + use<> {
        let ty = self.type_of(value);
        (0..ty.lane_count() as u8).map(move |lane| Element::Computed {
            value,
            lane: ty.is_vector().then_some(lane),
            is_raw,
        })
    }

    /// These bits in every lane.
    pub(super) fn constant(&mut self, ty: Type, bits: u64) -> Value {
        match ty {
            F32 => self.builder.ins().f32const(Ieee32::with_bits(bits as u32)),
            F64 => self.builder.ins().f64const(Ieee64::with_bits(bits)),
            _ if ty.is_vector() => self.constant_lanes(ty, |_| bits),
            _ => self.builder.ins().iconst(ty, (bits & u64::MAX >> (64 - ty.bits())) as i64),
        }
    }

    fn constant_lanes(&mut self, ty: Type, bits: impl Fn(usize) -> u64) -> Value {
        let width = ty.lane_type().bytes() as usize;
        let bytes = (0..16).map(|at| bits(at / width).to_le_bytes()[at % width]);
        let constant = self.builder.func.dfg.constants.insert(bytes.collect());
        self.builder.ins().vconst(ty, constant)
    }

    pub(super) fn bitcast(&mut self, ty: Type, value: Value) -> Value {
        if self.type_of(value) == ty {
            return value;
        }
        let flags = MemFlagsData::new().with_endianness(Endianness::Little);
        self.builder.ins().bitcast(ty, flags, value)
    }

    /// A scalar, or a vector of these elements whose other lanes repeat the last. NaNs stay raw.
    pub(super) fn pack(&mut self, ty: Type, elements: &[Element]) -> Value {
        if !ty.is_vector() {
            return self.scalar(ty, elements[0]);
        }
        let at = |lane: usize| elements[lane.min(elements.len() - 1)];
        let lanes = 0..ty.lane_count() as usize;
        if are_known(elements) {
            return self.constant_lanes(ty, |lane| at(lane).known().unwrap_or_default());
        }
        if let Some(lanes) = lanes.map(|lane| at(lane).in_vector()).collect::<Option<Vec<_>>>() {
            return self.shuffled(&lanes);
        }
        let last = at(usize::MAX);
        let filler = self.scalar(ty.lane_type(), last);
        let mut vector = self.builder.ins().splat(ty, filler);
        for (&element, lane) in elements.iter().zip(0_u8..).filter(|(it, _)| **it != last) {
            let value = self.scalar(ty.lane_type(), element);
            vector = self.builder.ins().insertlane(vector, value, lane);
        }
        vector
    }

    pub(super) fn scalar(&mut self, ty: Type, element: Element) -> Value {
        match element {
            Element::Known(bits) => self.constant(ty, bits),
            Element::Computed { value, lane: None, .. } => value,
            Element::Computed { value, lane: Some(lane), .. } => {
                let value = self.builder.ins().extractlane(value, lane);
                if self.type_of(value) == ty {
                    return value;
                }
                let byte = self.builder.ins().ireduce(I8, value);
                self.builder.ins().band_imm_u(byte, 1)
            }
        }
    }

    /// A mask of booleans that are all lanes of masks, whatever their width, or all the same.
    pub(super) fn mask(&mut self, ty: Type, elements: &[Element]) -> Value {
        if !are_lanes(elements) {
            let boolean = self.scalar(I8, elements[0]);
            let lane = self.builder.ins().bmask(ty.lane_type(), boolean);
            return self.builder.ins().splat(ty, lane);
        }
        let (mut words, mut cast) = (Vec::new(), FxHashMap::default());
        for (mask, lane) in elements.iter().filter_map(|element| element.in_vector()) {
            let width = 4 / self.type_of(mask).lane_count() as u8;
            let mask = *cast.entry(mask).or_insert_with(|| self.bitcast(I32X4, mask));
            words.extend(
                (0..4 / elements.len() as u8).map(|word| (mask, lane * width + word % width)),
            );
        }
        let mask = self.shuffled(&words);
        self.bitcast(ty, mask)
    }

    /// Each half of a shuffle comes from one vector, which is what processors have one instruction for.
    fn shuffled(&mut self, lanes: &[(Value, u8)]) -> Value {
        if lanes.iter().zip(0..).all(|(&lane, place)| lane == (lanes[0].0, place)) {
            return lanes[0].0;
        }
        let mut halves = lanes.to_vec();
        for half in halves.chunks_mut(2).filter(|half| lanes.len() == 4 && half[0].0 != half[1].0) {
            let joined = self.shuffled(&[half[0], half[0], half[1], half[1]]);
            half.copy_from_slice(&[(joined, 0), (joined, 2)]);
        }
        let (first, second, width) =
            (halves[0].0, halves[lanes.len() - 1].0, 16 / lanes.len() as u8);
        let bytes = halves.iter().flat_map(|&(vector, lane)| {
            (0..width).map(move |byte| lane * width + byte + if vector == first { 0 } else { 16 })
        });
        let order = self.builder.func.dfg.immediates.push(bytes.collect::<ConstantData>());
        let sources = [first, second].map(|vector| self.bitcast(I8X16, vector));
        let shuffled = self.builder.ins().shuffle(sources[0], sources[1], order);
        self.bitcast(self.type_of(first), shuffled)
    }

    /// The same elements, none of them raw.
    pub(super) fn exact(&mut self, elements: &[Element]) -> Vec<Element> {
        let mut done = FxHashMap::default();
        let exact = |element: &Element| match *element {
            Element::Computed { value, lane, is_raw: true } => {
                let value = *done.entry(value).or_insert_with(|| self.canonical(value));
                Element::Computed { value, lane, is_raw: false }
            }
            exact => exact,
        };
        elements.iter().map(exact).collect()
    }

    fn canonical(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let scalar = if ty.lane_type() == F32 { Scalar::F32 } else { Scalar::F64 };
        let nan = self.constant(ty, scalar.float_format().map_or(0, |format| format.nan_code()));
        let is_nan = self.builder.ins().fcmp(FloatCC::Unordered, value, value);
        match ty.is_vector() {
            true => self.select(is_nan, nan, value),
            // This may become a branch, which is then never taken and delays nothing.
            false => self.builder.ins().select(is_nan, nan, value),
        }
    }

    /// Without a branch, which data would keep mispredicting.
    pub(super) fn select(&mut self, condition: Value, on_true: Value, on_false: Value) -> Value {
        let ty = self.type_of(on_true);
        let mask = match ty {
            _ if ty.is_vector() => condition,
            // Only x86-64 branches to select a float. Arm has no `bitselect` for one, and needs none.
            F32 | F64 if cfg!(target_arch = "x86_64") => {
                self.builder.ins().bmask(ty.as_int(), condition)
            }
            _ => return self.builder.ins().select(condition, on_true, on_false),
        };
        let mask = self.bitcast(ty, mask);
        self.builder.ins().bitselect(mask, on_true, on_false)
    }
}
