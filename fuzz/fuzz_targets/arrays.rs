//! The readers of `.npy`, `.npz` and `.safetensors`: each array whole, and as a stack of infeed entries.
#![no_main]

use arrays::{Array, Container, Queue, write_npy};
use dialect::mapping::Mapping;
use interpreter::{Infeed, Tensor};
use ir::{Shape, TensorType};
use libfuzzer_sys::fuzz_target;
use scalar::Scalar;

const WANTED: [Scalar; 8] = [
    Scalar::I1,
    Scalar::I4,
    Scalar::I32,
    Scalar::U64,
    Scalar::F8E5M2,
    Scalar::BF16,
    Scalar::F32,
    Scalar::C64,
];

fuzz_target!(|file: &[u8]| {
    let Ok(container) = Container::read("file", Mapping::Read(file.to_vec().into())) else {
        return;
    };
    for (_, array) in container.arrays.iter().take(4) {
        for scalar in array.scalar().into_iter().chain(WANTED) {
            let whole = array.read(&TensorType::new(Shape::of_sizes(array.shape()), scalar));
            whole.iter().for_each(comes_back_unchanged);
            entries_are_slices(array, scalar, whole.ok());
        }
    }
});

fn comes_back_unchanged(tensor: &Tensor) {
    let mut saved = Vec::new();
    write_npy(tensor, &mut saved).expect("a vector takes any bytes");
    let container =
        Container::read("saved", Mapping::Read(saved.into())).expect("we read what we write");
    assert_eq!(container.arrays[0].1.read(&tensor.ty()).ok().as_ref(), Some(tensor));
}

fn entries_are_slices(array: &Array, scalar: Scalar, whole: Option<Tensor>) {
    let Some((&count, shape)) = array.shape().split_first() else { return };
    let (mut queue, ty) =
        (Queue::new([array.clone()]), TensorType::new(Shape::of_sizes(shape), scalar));
    for position in 0..count.min(8) {
        let (entries, Some(whole)) = (queue.take(&[&ty]), &whole) else { continue };
        let size = whole.bytes().len() / count;
        let entries = entries.expect("the array can be read whole");
        assert_eq!(entries[0].bytes(), &whole.bytes()[position * size..][..size]);
    }
}
