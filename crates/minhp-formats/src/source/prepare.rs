//! Takes off what lies around the content: gzip, and any encoding but UTF-8.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, fault};
use crate::source::{Source, Spool};

/// How much of a file decides what it is.
pub(crate) const HEAD: u64 = 1 << 16;

pub(crate) fn unzip(source: &Source, spool: Spool<'_>) -> Result<Source, Error> {
    let mut source = source.clone();
    // A file can unpack to itself, so stop somewhere.
    for _ in 0..3 {
        if *source.slice(0..2)? == *b"\x1f\x8b" {
            let stream = flate2::read::MultiGzDecoder::new(source.reader());
            let doing = "unpack it, so the gzip data is damaged or cut short";
            source = source.replaced_by(spool.drain(source.name(), stream, doing)?);
        }
    }
    Ok(source)
}

/// The same text in UTF-8, without a byte-order mark.
pub(crate) fn to_utf8(source: &Source, spool: Spool<'_>) -> Result<Source, Error> {
    let head = source.slice(0..HEAD)?;
    let guess = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&head, source.len() <= HEAD);
        (detector.guess(None, Utf8Detection::Allow), 0)
    };
    let text = match Encoding::for_bom(&head).unwrap_or_else(guess) {
        // Left in place, so that a large file can be streamed.
        (encoding, mark) if encoding == UTF_8 => source.clone().skip(mark),
        (encoding, _) => {
            let stream = DecodeReaderBytesBuilder::new()
                .encoding(Some(encoding))
                .strip_bom(true)
                .build(source.reader());
            source.replaced_by(spool.drain(source.name(), stream, "read it")?)
        }
    };
    if text.slice(0..HEAD)?.contains(&0) {
        let help = "give text, NPY or an .xlsx workbook; if this is text, save it as UTF-8";
        return Err(source.error(fault("this is not a kind of file that minhp reads", help)));
    }
    Ok(text)
}
