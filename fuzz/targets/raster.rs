#![no_main]

use minhp_formats::{Format, Source};
use minhp_fuzz::{check_map, reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut reader = reader(Format::Auto);
    let rules = "climb = 0.3\nflat = 0.01\nrecover = 0.5\nstart = [0, 0]\ngoal = [1, 1]";
    reader.add_rules(&Source::from_bytes("rules", rules)).unwrap();
    check_map(&reader, bytes);
});
