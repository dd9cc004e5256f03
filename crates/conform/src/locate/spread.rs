//! Where in a tensor the wrong elements lie.

/// A pattern along an axis is believed from so many wrong elements for each index in it.
const LEAST_FOR_AN_INDEX: usize = 2;

pub(crate) fn index(position: usize, shape: &[usize]) -> Vec<usize> {
    let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>();
    (0..shape.len()).map(|axis| position / stride(axis) % shape[axis]).collect()
}

pub(super) fn describe(is_wrong: &[bool], shape: &[usize]) -> String {
    let positions = || (0..is_wrong.len()).filter(|&position| is_wrong[position]);
    let (count, total) = (positions().count(), is_wrong.len());
    match positions().next() {
        None => return "no single element is past its bound".to_owned(),
        Some(_) if total == 1 => return "its one element".to_owned(),
        Some(_) if count == total => return format!("all {total} elements"),
        Some(only) if count == 1 => {
            let which = if only + 1 == total { "the last" } else { "one" };
            return format!("{which} of {total} elements, at {:?}", index(only, shape));
        }
        Some(_) => {}
    }
    let pattern = |axis: usize| {
        let (size, stride) = (shape[axis], shape[axis + 1..].iter().product::<usize>());
        let mut is_hit = vec![false; size];
        positions().for_each(|position| is_hit[position / stride % size] = true);
        let hit = Vec::from_iter((0..size).filter(|&index| is_hit[index]));
        let is_believed = count >= LEAST_FOR_AN_INDEX * hit.len() || hit.len() > 2 || size == total;
        along(&hit, size, shape.len() - axis, axis).filter(|_| is_believed && hit.len() < size)
    };
    match Vec::from_iter((0..shape.len()).filter_map(pattern)).join(" and ") {
        none if none.is_empty() => format!("{count} of {total} elements, all over the tensor"),
        patterns => format!("{count} of {total} elements, in {patterns}"),
    }
}

/// `hit` is in ascending order, and `from_end` is 1 for the last axis.
fn along(hit: &[usize], size: usize, from_end: usize, axis: usize) -> Option<String> {
    let (one, many, of) = match from_end {
        1 => ("column", "columns", String::new()),
        2 => ("row", "rows", String::new()),
        _ => ("index", "indices", format!(" of dimension {axis}")),
    };
    let (first, last) = (*hit.first()?, *hit.last()?);
    let step = hit.get(1).map_or(1, |second| second - first);
    hit.windows(2).all(|pair| pair[1] - pair[0] == step).then_some(())?;
    Some(match hit.len() {
        1 if last + 1 == size => format!("the last {one}{of}"),
        1 => format!("{one} {first}{of}"),
        count if step == 1 && last + 1 == size => format!("the last {count} {many}{of}"),
        _ if step == 1 => format!("{many} {first} to {last}{of}"),
        2 => format!("{many} {first} and {last}{of}"),
        _ => format!("every {} {one}{of} from {first} to {last}", ordinal(step)),
    })
}

fn ordinal(number: usize) -> String {
    let ending = match (number % 10, number % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

/// The tensor as a matrix of at most so many rows and columns. A digit says how much of a cell is wrong: none at 0.
pub(super) fn map(is_wrong: &[bool], shape: &[usize], most: (usize, usize)) -> Vec<String> {
    let width = shape.last().copied().unwrap_or(1).max(1);
    let height = is_wrong.len() / width;
    let (rows, columns) = (height.min(most.0), width.min(most.1));
    let mut cells = vec![(0_usize, 0_usize); rows * columns];
    for (position, &is_wrong) in is_wrong.iter().enumerate() {
        let cell = &mut cells
            [position / width * rows / height * columns + position % width * columns / width];
        *cell = (cell.0 + usize::from(is_wrong), cell.1 + 1);
    }
    let digit = |&(wrong, all): &(usize, usize)| char::from(b'0' + (9 * wrong).div_ceil(all) as u8);
    cells.chunks(columns).map(|row| row.iter().map(digit).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_are_put_into_words() {
        let said = |is_wrong: fn(usize, usize) -> bool| {
            describe(&Vec::from_iter((0..512).map(|at| is_wrong(at / 128, at % 128))), &[4, 128])
        };
        assert_eq!(said(|_, _| true), "all 512 elements");
        assert_eq!(said(|row, _| row == 3), "128 of 512 elements, in the last row");
        assert_eq!(
            said(|row, column| row + column == 130),
            "the last of 512 elements, at [3, 127]"
        );
        assert_eq!(
            said(|_, column| column % 32 == 31),
            "16 of 512 elements, in every 32nd column from 31 to 127"
        );
        assert_eq!(
            said(|row, column| row < 2 && column >= 120),
            "16 of 512 elements, in rows 0 to 1 and the last 8 columns"
        );
        assert!(said(|row, column| (row + column) % 3 == 0).ends_with("all over the tensor"));
    }

    #[test]
    fn one_wrong_element_shows_in_a_small_map() {
        let is_wrong = Vec::from_iter((0..1000).map(|at| at == 999));
        assert_eq!(map(&is_wrong, &[10, 100], (2, 3)), ["000", "001"]);
    }
}
