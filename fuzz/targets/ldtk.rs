#![no_main]

use minhp_formats::{Format, Source};
use minhp_fuzz::{check_map, reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut reader = reader(Format::Auto);
    let rules = include_str!("../../crates/minhp-cli/tests/game/ldtk.toml");
    reader.add_rules(&Source::from_bytes("rules", rules)).unwrap();
    // With a file at hand, no other is looked for on disk.
    reader.provide(Source::from_bytes("self.ldtkl", bytes));
    check_map(&reader, bytes);
});
