#![no_main]

use minhp_formats::{Format, Source};
use minhp_fuzz::{check_error, check_map, reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A rules file, a form feed, and a map.
    let mut parts = bytes.rsplitn(2, |&byte| byte == 0x0c);
    let (map, rules, mut reader) =
        (parts.next().unwrap_or_default(), parts.next().unwrap_or_default(), reader(Format::Map));
    reader.add_rules(&Source::from_bytes("rules", rules)).err().inspect(check_error);
    check_map(&reader, map);
});
