//! The verdicts of `check`, in the forms that CI services show.

use std::io::{self, Write};
use std::path::Path;

use minhp_formats::printable;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::verdict::Verdict;

/// What `check` says of one level.
pub(crate) struct Finding {
    pub(crate) label: String,
    /// The file to point at, and a line of it.
    pub(crate) place: (String, Option<u64>),
    pub(crate) verdict: Verdict,
    pub(crate) details: String,
}

/// Whether a file holds a JUnit report, and so is nothing that could be lost.
pub(crate) fn is_a_report(path: &Path) -> bool {
    path.is_file() && std::fs::read_to_string(path).is_ok_and(|text| text.contains("<testsuites"))
}

pub(crate) fn write_junit(out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
    // XML has no way to write these two.
    let text = |text: &str| text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let test = |Finding { label, place, verdict, details }: &Finding| {
        let mut status = match verdict {
            Verdict::Ok => TestCaseStatus::success(),
            Verdict::Error | Verdict::Undecided => {
                TestCaseStatus::non_success(NonSuccessKind::Error)
            }
            _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        let summary = format!("{}: {}", verdict.words(), details.lines().next().unwrap_or(""));
        status
            .set_type(verdict.words().replace(' ', "_"))
            .set_message(text(&summary))
            .set_description(text(details));
        let mut test = TestCase::new(text(label), status);
        test.set_classname("minhp").set_system_out(text(details));
        test.extra.insert("file".into(), text(&printable(&place.0)).into());
        test
    };
    let (mut report, mut suite) = (Report::new("minhp"), TestSuite::new("minhp check"));
    suite.add_test_cases(findings.iter().map(test));
    report.add_test_suite(suite).serialize(out).map_err(io::Error::other)
}

/// A workflow command of GitHub Actions. Its `kind` is `error` or `warning`.
pub(crate) fn github_annotation(
    kind: &str,
    place: &(String, Option<u64>),
    title: &str,
    text: &str,
) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let file =
        data(&printable(place.0.trim_start_matches("./"))).replace(':', "%3A").replace(',', "%2C");
    let line = place.1.map_or(String::new(), |line| format!(",line={line}"));
    format!("::{kind} file={file}{line},title={title}::{}", data(text))
}
