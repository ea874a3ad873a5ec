//! Takes off what lies around the content: gzip, byte-order marks and encodings.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, Encoding};

use crate::error::{Error, fault};
use crate::source::{Source, Spool};
use crate::text::fold_char;

/// How much of a file decides what it is.
pub(crate) const HEAD: u64 = 1 << 16;
const UNUSUAL_LINE_ENDS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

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
    let (encoding, mark) = Encoding::for_bom(&head).unwrap_or_else(|| (guess_encoding(&head), 0));
    let mut text = source.clone().skip(mark);
    let has_unusual_ends =
        || !head.is_ascii() && String::from_utf8_lossy(&head).contains(UNUSUAL_LINE_ENDS);
    if encoding != encoding_rs::UTF_8 || has_unusual_ends() {
        let decoder = encoding.new_decoder_without_bom_handling();
        let stream = Transcoder {
            from: BufReader::new(text.reader()),
            decoder: Some(decoder),
            ready: io::Cursor::default(),
        };
        text = source.replaced_by(spool.drain(source.name(), stream, "read it")?);
    }
    if text.slice(0..HEAD)?.contains(&0) {
        let help = "give text (UTF-8, UTF-16 or a legacy encoding), NPY or an .xlsx workbook";
        return Err(source.error(fault("this is not a kind of file that minhp reads", help)));
    }
    Ok(text)
}

fn guess_encoding(head: &[u8]) -> &'static Encoding {
    let zeros =
        |first: usize| head.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    if head.contains(&0) {
        return if zeros(1) >= zeros(0) { encoding_rs::UTF_16LE } else { encoding_rs::UTF_16BE };
    }
    let was_cut = head.len() as u64 == HEAD;
    if str::from_utf8(head).err().is_none_or(|error| was_cut && error.error_len().is_none()) {
        return encoding_rs::UTF_8;
    }
    // Letters in titles do not matter. Take the encoding in which the most other
    // characters are signs, digits and separators.
    use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, MACINTOSH, SHIFT_JIS, WINDOWS_1252};
    let share = |encoding: &&'static Encoding| {
        let (text, _) = encoding.decode_without_bom_handling(head);
        let others: Vec<char> = text.chars().filter(|c| !c.is_ascii()).collect();
        1000 * others.iter().filter(|&&c| fold_char(c).is_ascii()).count() / others.len().max(1)
    };
    let last_wins_ties = [MACINTOSH, BIG5, EUC_KR, EUC_JP, SHIFT_JIS, GBK, WINDOWS_1252];
    last_wins_ties.into_iter().max_by_key(share).unwrap_or(WINDOWS_1252)
}

struct Transcoder<R> {
    from: R,
    /// `None` at the end.
    decoder: Option<Decoder>,
    ready: io::Cursor<String>,
}

impl<R: BufRead> Read for Transcoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.ready.read(buffer)?;
            let Some(decoder) = self.decoder.as_mut().filter(|_| count == 0 && !buffer.is_empty())
            else {
                return Ok(count);
            };
            let bytes = self.from.fill_buf()?;
            let (mut text, is_last) =
                (String::with_capacity(3 * bytes.len() + 16), bytes.is_empty());
            let (_, read, _) = decoder.decode_to_string(bytes, &mut text, is_last);
            self.from.consume(read);
            self.ready = io::Cursor::new(text.replace(UNUSUAL_LINE_ENDS, "\n"));
            self.decoder.take_if(|_| is_last);
        }
    }
}
