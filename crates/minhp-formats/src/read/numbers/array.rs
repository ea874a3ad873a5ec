//! Binary numbers, typed as NumPy types them.

use half::f16;
use minhp::{Grid, Pos};

use super::cell::{self, Cell};
use super::rooms::Rooms;
use crate::error::{Error, Fault, fault, quoted};
use crate::rules::scale::Scale;
use crate::rules::value::parse_value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Dtype {
    kind: u8,
    pub(super) size: usize,
    is_swapped: bool,
}

impl Dtype {
    /// Reads a description such as `<i4` or `>f8`.
    pub(super) fn parse(descr: &str) -> Result<Self, Fault> {
        let foreign = if cfg!(target_endian = "little") { '>' } else { '<' };
        match *descr.trim_start_matches(['<', '>', '|', '=']).as_bytes() {
            [kind @ (b'i' | b'u'), size @ (b'1' | b'2' | b'4' | b'8')]
            | [kind @ b'f', size @ (b'2' | b'4' | b'8')] => Ok(Self {
                kind,
                size: usize::from(size - b'0'),
                is_swapped: descr.starts_with(foreign),
            }),
            _ => Err(fault(
                format!("the type {} holds no plain integers or floats", quoted(descr)),
                "convert the array with `.astype('int32')` or `.astype('float64')`",
            )),
        }
    }

    /// Whether the bytes are the kernel's as they are.
    pub(super) fn is_i32(self) -> bool {
        self == Self { kind: b'i', size: 4, is_swapped: false }
    }

    /// Appends the numbers in `bytes`. A fault comes with the number's index in `rooms`.
    pub(super) fn convert(
        self,
        bytes: &[u8],
        scale: Option<Scale>,
        rooms: &mut Rooms,
    ) -> Result<(), (usize, Fault)> {
        macro_rules! numbers {
            ($type:ty) => {
                bytes.as_chunks().0.iter().map(|&bytes| {
                    let mut bytes: [u8; size_of::<$type>()] = bytes;
                    if self.is_swapped {
                        bytes.reverse();
                    }
                    <$type>::from_ne_bytes(bytes)
                })
            };
        }
        macro_rules! integers {
            ($type:ty) => {
                convert(
                    numbers!($type),
                    |number| number as f64,
                    0.0,
                    |number| number.to_string(),
                    scale,
                    rooms,
                )
            };
        }
        match (self.kind, self.size) {
            (b'i', 1) => integers!(i8),
            (b'i', 2) => integers!(i16),
            (b'i', 4) => integers!(i32),
            (b'i', _) => integers!(i64),
            (b'u', 1) => integers!(u8),
            (b'u', 2) => integers!(u16),
            (b'u', 4) => integers!(u32),
            (b'u', _) => integers!(u64),
            (_, 2) => {
                convert(numbers!(f16), f64::from, f16::EPSILON.into(), shortest_f16, scale, rooms)
            }
            (_, 4) => convert(
                numbers!(f32),
                f64::from,
                f32::EPSILON.into(),
                |n| format!("{n:?}"),
                scale,
                rooms,
            ),
            _ => convert(numbers!(f64), |number| number, 0.0, |n| format!("{n:?}"), scale, rooms),
        }
    }
}

fn shortest_f16(number: f16) -> String {
    let mut texts = (0..5).map(|decimals| format!("{:.decimals$e}", f64::from(number)));
    let shortest =
        texts.find_map(|text| text.parse().ok().filter(|&near| f16::from_f64(near) == number));
    format!("{:?}", shortest.unwrap_or(f64::from(number)))
}

/// A float means the shortest decimal that gives it, so 0.29 is not 0.28999….
/// That text is only made where rounding could matter.
#[inline]
fn convert<T: Copy>(
    numbers: impl Iterator<Item = T> + Clone,
    to_f64: impl Fn(T) -> f64,
    epsilon: f64,
    to_text: impl Fn(T) -> String,
    scale: Option<Scale>,
    rooms: &mut Rooms,
) -> Result<(), (usize, Fault)> {
    let first = rooms.values.len();
    if let Some(from) = scale.and_then(|scale| scale.float_bits) {
        let cell = |float: f64| {
            if float.is_nan() {
                Cell::Missing
            } else {
                Cell::Value((float.to_bits() >> from) as i32)
            }
        };
        numbers.for_each(|number| rooms.push(cell(to_f64(number))));
        return Ok(());
    } else if scale.is_none() {
        let mut all_fit = true;
        rooms.values.extend(numbers.clone().map(|number| {
            // Adding this leaves a small whole number in the low bits, and vectorises.
            let value = (to_f64(number) + 6_755_399_441_055_744.0).to_bits() as i32;
            all_fit &= (f64::from(value) == to_f64(number)) & (value != i32::MIN);
            value
        }));
        if all_fit {
            return Ok(());
        }
        rooms.values.truncate(first);
    }
    let (factor, exact_factor) =
        scale.map_or((1.0, Some(1.0)), |scale| (scale.to_f64(), scale.as_small_integer()));
    for number in numbers {
        let float = to_f64(number);
        let (product, is_whole) = (float * factor, float as i64 as f64 == float);
        let rounded = (product as i64).saturating_sub(i64::from(product < product as i64 as f64));
        let (above, doubt) =
            (product - rounded as f64, product.abs().max(factor * 1e-4) * (epsilon + 1e-14));
        let is_clear = match scale {
            _ if is_whole => exact_factor.is_some(),
            Some(_) => doubt < above && above < 1.0 - doubt,
            None => false,
        };
        let cell = match i32::try_from(rounded) {
            _ if float.is_nan() => Ok(Cell::Missing),
            _ if float.is_infinite() => Err(cell::not_a_number(&float.to_string())),
            Ok(value) if is_clear => Ok(Cell::Value(value)),
            _ => parse_value(&to_text(number), scale).map(Cell::Value),
        };
        rooms.push(cell.map_err(|fault| (rooms.values.len(), fault))?);
    }
    Ok(())
}

/// Finite floats as values, rounded down; or the number of the first that is out of range.
pub(crate) fn values_of_floats(
    floats: impl Iterator<Item = f64> + Clone,
    scale: Option<Scale>,
) -> Result<Vec<i32>, usize> {
    let mut rooms = Rooms::default();
    convert(floats, |float| float, 0.0, |float| format!("{float:?}"), scale, &mut rooms)
        .map_err(|found| found.0)?;
    Ok(rooms.values)
}

/// A grid from numbers in memory, row by row, of a type that NumPy describes as
/// `descr` (such as `<i4` or `>f8`). NaN is a wall. Messages call the array `name`.
///
/// # Errors
/// If the type is no integer or float, the bytes fill no rows, or a number is no
/// room's value.
pub fn grid_from_array(
    name: &str,
    descr: &str,
    bytes: &[u8],
    cols: usize,
    scale: Option<Scale>,
) -> Result<Grid, Error> {
    let convert = || {
        let (dtype, mut rooms) = (Dtype::parse(descr)?, Rooms::default());
        crate::source::reserve(&mut rooms.values, bytes.len() / dtype.size)?;
        for piece in bytes.chunks(1 << 16) {
            dtype
                .convert(piece, scale, &mut rooms)
                .map_err(|(room, fault)| at_room(fault, room, cols))?;
        }
        rooms.split_off(0, cols)
    };
    convert().map_err(|fault| Error::new(name, None, fault))
}

pub(super) fn at_room(fault: Fault, room: usize, cols: usize) -> Fault {
    fault.within(Pos::new(room / cols.max(1), room % cols.max(1)))
}
