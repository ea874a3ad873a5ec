#![no_main]

use minhp_formats::Format;
use minhp_fuzz::{check_numbers, reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_numbers(reader(Format::Literal), bytes);
});
