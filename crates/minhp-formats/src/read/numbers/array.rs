//! Binary numbers, typed as NumPy types them.

use half::f16;
use minhp::{Grid, Pos};

use super::rooms::Rooms;
use crate::error::{Error, Fault, fault, quoted};
use crate::read::tables::cell::{self, Cell, Numbers};
use crate::rules::scale::Scale;
use crate::rules::value::parse_value;

/// So many numbers are converted at a time, in the cache.
const BATCH: usize = 1024;

/// Runs `$work` with `$floats` bound to the numbers in some bytes, compiled once for each type.
macro_rules! with_floats {
    ($dtype:expr, $bytes:expr, $floats:ident => $work:expr) => {{
        macro_rules! of {
            ($type:ty, $widen:expr) => {{
                let number = |bytes: &[u8; size_of::<$type>()]| {
                    <$type>::from_ne_bytes($dtype.native(*bytes))
                };
                let $floats = $bytes.as_chunks().0.iter().map(number).map($widen);
                $work
            }};
        }
        match ($dtype.kind, $dtype.size) {
            (b'i', 1) => of!(i8, f64::from),
            (b'i', 2) => of!(i16, f64::from),
            (b'i', 4) => of!(i32, f64::from),
            (b'i', _) => of!(i64, |number| number as f64),
            (b'u', 1) => of!(u8, f64::from),
            (b'u', 2) => of!(u16, f64::from),
            (b'u', 4) => of!(u32, f64::from),
            (b'u', _) => of!(u64, |number| number as f64),
            (_, 2) => of!(f16, f64::from),
            (_, 4) => of!(f32, f64::from),
            _ => of!(f64, |number| number),
        }
    }};
}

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
        numbers: Numbers,
        rooms: &mut Rooms,
    ) -> Result<(), (usize, Fault)> {
        let mut floats = [0.0; BATCH];
        for bytes in bytes.chunks(BATCH * self.size) {
            if numbers.scale().is_none() && self.push_if_whole(bytes, &mut rooms.values) {
                continue;
            }
            let floats = &mut floats[..bytes.len() / self.size];
            self.widen(bytes, floats);
            let text = |nth: usize| self.text(&bytes[nth * self.size..][..self.size], floats[nth]);
            push_floats(floats, self.epsilon(), &text, numbers, rooms)?;
        }
        Ok(())
    }

    /// The fast path. Appends nothing and returns false unless every number is a room's value.
    fn push_if_whole(self, bytes: &[u8], values: &mut Vec<i32>) -> bool {
        let (first, mut all_fit) = (values.len(), true);
        let mut value_of = |float: f64| {
            // Adding this leaves a small whole number in the low bits, and vectorises.
            let value = (float + 6_755_399_441_055_744.0).to_bits() as i32;
            all_fit &= (f64::from(value) == float) & (value != i32::MIN);
            value
        };
        with_floats!(self, bytes, floats => values.extend(floats.map(&mut value_of)));
        if !all_fit {
            values.truncate(first);
        }
        all_fit
    }

    fn widen(self, bytes: &[u8], all: &mut [f64]) {
        with_floats!(self, bytes, floats => all.iter_mut().zip(floats).for_each(|(one, float)| *one = float));
    }

    /// How far a number may lie from the decimal that it means, as a share of it.
    fn epsilon(self) -> f64 {
        match (self.kind, self.size) {
            (b'f', 2) => f16::EPSILON.into(),
            (b'f', 4) => f32::EPSILON.into(),
            _ => 0.0,
        }
    }

    /// A float means the shortest decimal that gives it, so 0.29 is not 0.28999….
    fn text(self, bytes: &[u8], float: f64) -> String {
        match (self.kind, self.size) {
            (b'f', 2) => shortest_f16(f16::from_f64(float)),
            (b'f', 4) => format!("{:?}", float as f32),
            (b'f', _) => format!("{float:?}"),
            (b'i', 8) => i64::from_ne_bytes(self.native(bytes.as_chunks().0[0])).to_string(),
            (_, 8) => u64::from_ne_bytes(self.native(bytes.as_chunks().0[0])).to_string(),
            _ => float.to_string(),
        }
    }

    #[inline]
    fn native<const SIZE: usize>(self, mut bytes: [u8; SIZE]) -> [u8; SIZE] {
        if self.is_swapped {
            bytes.reverse();
        }
        bytes
    }
}

fn shortest_f16(number: f16) -> String {
    let mut texts = (0..5).map(|decimals| format!("{:.decimals$e}", f64::from(number)));
    let shortest =
        texts.find_map(|text| text.parse().ok().filter(|&near| f16::from_f64(near) == number));
    format!("{:?}", shortest.unwrap_or(f64::from(number)))
}

/// The `text` of the nth float is only made where rounding could matter.
fn push_floats(
    floats: &[f64],
    epsilon: f64,
    text: &dyn Fn(usize) -> String,
    numbers: Numbers,
    rooms: &mut Rooms,
) -> Result<(), (usize, Fault)> {
    let scale = numbers.scale();
    let (factor, exact_factor) =
        scale.map_or((1.0, Some(1.0)), |scale| (scale.to_f64(), scale.as_small_integer()));
    for (nth, &float) in floats.iter().enumerate() {
        let (product, is_whole) = (float * factor, float as i64 as f64 == float);
        let rounded = (product as i64).saturating_sub(i64::from(product < product as i64 as f64));
        let (above, doubt) =
            (product - rounded as f64, product.abs().max(factor * 1e-4) * (epsilon + 1e-14));
        let is_clear = match scale {
            _ if is_whole => exact_factor.is_some(),
            Some(_) => doubt < above && above < 1.0 - doubt,
            None => false,
        };
        let cell = match (i32::try_from(rounded), numbers) {
            _ if float.is_nan() => Ok(Cell::Missing),
            (_, Numbers::Heights) => Ok(Cell::Height(float)),
            _ if float.is_infinite() => Err(cell::not_a_number(&float.to_string())),
            (Ok(value), _) if is_clear => Ok(Cell::Value(value)),
            _ => parse_value(&text(nth), scale).map(Cell::Value),
        };
        cell.and_then(|cell| rooms.push(cell)).map_err(|fault| (rooms.len(), fault))?;
    }
    Ok(())
}

/// Finite floats as values, rounded down; or the number of the first that is out of range.
pub(crate) fn values_of_floats(floats: &[f64], scale: Option<Scale>) -> Result<Vec<i32>, usize> {
    let (mut rooms, text) = (Rooms::default(), |nth: usize| format!("{:?}", floats[nth]));
    push_floats(floats, 0.0, &text, Numbers::Values(scale), &mut rooms).map_err(|(nth, _)| nth)?;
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
        let converted = dtype.convert(bytes, Numbers::Values(scale), &mut rooms);
        converted.map_err(|(room, fault)| at_room(fault, room, cols))?;
        rooms.split_off(0, cols)?.into_grid()
    };
    convert().map_err(|fault| Error::new(name, None, fault))
}

pub(super) fn at_room(fault: Fault, room: usize, cols: usize) -> Fault {
    fault.within(Pos::new(room / cols.max(1), room % cols.max(1)))
}
