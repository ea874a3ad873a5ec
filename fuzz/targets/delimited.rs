#![no_main]

use minhp_formats::Format;
use minhp_fuzz::{check_numbers, reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [Format::Auto, Format::Delimited, Format::Judge] {
        check_numbers(reader(format), bytes);
    }
});
