#![no_main]

use minhp_formats::{Format, Source};
use minhp_fuzz::{check_map, reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut reader = reader(Format::Auto);
    let rules = concat!("join = 'world'\n", include_str!("../../examples/keep.toml"));
    reader.add_rules(&Source::from_bytes("rules", rules)).unwrap();
    reader.provide(Source::from_bytes("keep.tmx", include_str!("../../examples/levels/keep.tmx")));
    check_map(&reader, bytes);
});
