use fastrand::Rng;
use minhp_formats::{Format, Reader};

use crate::{Rows, assert_refused, grid_with, gzip, read_with, rooms, rows_of};

/// What comes first, before a row, between cells, after a row, between rows, and last.
/// `@` in a row's opening stands for its number.
const FORMS: [[&str; 6]; 30] = [
    ["", "", ",", "", "\n", "\n"],
    ["", "", ", ", ",", "\r\n", ""],
    ["sep=;\n", "", ";", ";;", "\r", "\r"],
    ["# rooms\n\n", "  ", "\t", "", "\n\n", "\n"],
    ["Crypt, the second floor\n", "", "   ", "  # a note", "\n", "\n"],
    ["```\n", "\"", "\",\"", "\"", "\n", "\n```\n"],
    ["Damage by room [hp]\n", "", ",", "", "\n", "\u{1a}"],
    ["", "row_@,", ",", "", "\n", "\n"],
    ["", ",,", ",", "", "\n", ""],
    ["", "| ", " | ", " |", "\n", "\n"],
    ["[", "[", ",", "]", ",", "]"],
    ["[\n", " [\n  ", ",\n  ", "\n ]", ",\n", "\n]\n"],
    ["{\"name\": \"a\", \"grid\": [", "[", ", ", "]", ", ", "], \"answer\": 3}"],
    ["[", "[ ", "  ", "]", "\n ", "]"],
    ["np.array([", "[", ", ", "]", ",\n", "], dtype=np.int32)"],
    ["grid: List[List[int]] = [  # rows\n", "(", ", ", ",)", ",\n", "]"],
    ["grid = (", "(", ", ", ",)", ", ", ",)"],
    [
        "int main() {\n int d[9][9] = { /* rows */",
        "{",
        ",",
        "}",
        ",",
        "};\n return f(d[0][0], 2);\n}",
    ],
    ["vector<vector<int>> d{", "{", ", ", "}", ", // row\n", "};"],
    ["assertEquals(7, s.solve(new int[][]{", "new int[]{", ", ", "}", ", ", "}));"],
    ["var d = List.of(", "List.of(", ", ", ")", ", ", ");"],
    ["d := [][]int{\n", "{", ", ", "}", ",\n", ",\n}"],
    ["d := [9][9]int{", "[9]int{", ", ", "}", ", ", "}"],
    ["let d: [[i32; 9]; 9] = [", "[", ", ", "]", ", ", "];"],
    ["let d: &[&[i32]] = &[", "&[", ", ", "]", ", ", "];"],
    ["val d = arrayOf(", "intArrayOf(", ", ", ")", ", ", ")"],
    ["var d = new int[,] {", "{", ", ", "}", ", ", "};"],
    ["d = [", "", " ", "", "; ", "]"],
    [
        "Example 1:\nInput: dungeon = [",
        "[",
        ",",
        "]",
        ",",
        "]\nOutput: 7\nIt's (0,0) -> (0,1); see dungeon[i][j].",
    ],
    ["输入：dungeon = ［", "［", "，", "］", "，", "］"],
];

fn encode(rng: &mut Rng, text: &str) -> Vec<u8> {
    let units = |mark: &str| format!("{mark}{text}").encode_utf16().collect::<Vec<_>>();
    let bytes: Vec<u8> = match rng.u8(..7) {
        0 => format!("\u{feff}{text}").into(),
        1 => units("\u{feff}").into_iter().flat_map(u16::to_le_bytes).collect(),
        2 => units("\u{feff}").into_iter().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    };
    if rng.u8(..5) == 0 { gzip(&bytes) } else { bytes }
}

#[test]
fn random_grids_read_back_from_every_form() {
    let mut rng = Rng::with_seed(1);
    for [first, open, between, close, gap, last] in FORMS.into_iter().cycle().take(60 * FORMS.len())
    {
        let (rows, cols) = (rng.usize(2 + usize::from(gap == "\n\n")..7), rng.usize(2..30));
        let mut grid: Rows = (0..rows)
            .map(|_| (0..cols).map(|_| (rng.u8(..9) > 0).then(|| rng.i32(-2000..50))).collect())
            .collect();
        (grid[0][0], grid[rows - 1][cols - 1]) = (Some(-7), Some(rng.i32(..)));
        let style = rng.u8(..6);
        let cell = |value: &Option<i32>| match (value, style) {
            (None, _) => "X".to_owned(),
            (Some(value), 0) => format!("{value}.0"),
            (Some(value), 1) => format!("{:e}", f64::from(*value)),
            (Some(value), 2) => format!("{value:+}").replace('-', "−"),
            (Some(value), _) => value.to_string(),
        };
        let row = |(nth, row): (usize, &Vec<_>)| {
            format!(
                "{}{}{close}",
                open.replace('@', &nth.to_string()),
                row.iter().map(cell).collect::<Vec<_>>().join(between)
            )
        };
        let text = format!(
            "{first}{}{last}",
            grid.iter().enumerate().map(row).collect::<Vec<_>>().join(gap)
        );
        assert_eq!(grid_with(&Reader::default(), encode(&mut rng, &text)), grid, "{text}");
    }
}

#[test]
fn judge_input_reads_back_however_its_lines_break() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let count = rng.usize(1..4);
        let mut text = if count > 1 || rng.bool() { format!("{count}\n") } else { String::new() };
        let grids: Vec<Rows> = (0..count)
            .map(|_| {
                let (rows, cols) = (rng.usize(1..5), rng.usize(3..6));
                text += &format!("{rows} {cols}\n");
                let mut cell = |col| {
                    let value = rng.i32(-9..9);
                    text += &format!("{value}{}", if col > 1 && rng.bool() { "\r\n" } else { " " });
                    Some(value)
                };
                (0..rows).map(|_| (0..cols).map(&mut cell).collect()).collect()
            })
            .collect();
        let (levels, _) = read_with(&Reader::default(), &*text).unwrap();
        assert_eq!(
            levels.iter().map(|level| rows_of(level.grid())).collect::<Vec<_>>(),
            grids,
            "{text}"
        );
    }
}

#[test]
fn labels_and_local_habits_are_understood() {
    let legacy =
        |encoding: &'static encoding_rs::Encoding, text| encoding.encode(text).0.into_owned();
    let files: [Vec<u8>; 20] = [
        "y,0,1\n0,-2,3000\n1,-5,1\n2,4,0\n".into(),
        ",0,1\n2,-2,3000\n0,-5,1\n7,4,0\n".into(),
        "Sample input 1:\n3 2\n-2 3000 -5 1 4 0\n".into(),
        "int[,] a = new int[3,2] {{-2,3000},{-5,1},{4,0}};".into(),
        "a,b\n-2,3000\n-5,1\n4,0\n".into(),
        "Floor 2\n\n,north,south\nwest,-2,3000\nmid,-5,1\neast,4,0\n".into(),
        ",0,1\n0,-2,3000\n1,-5,1\n2,4,0\n".into(),
        "   0     1\n0 -2  3000\n1 -5     1\n2  4     0\n".into(),
        "id,a,b\n1,-2,3000\n2,-5,1\n3,4,0\n".into(),
        "\"a, \"\"x\"\"\",\"b\"\n-2,\"3,000\"\n-5,1\n4,0\n".into(),
        "-2,00;3.000,00\n-5,00;1,00\n4,00;0,00\n".into(),
        "(2)\t3 000\n(5)\t1\n4\t0\n".into(),
        "－２，３０００\n－５，１\n４，０\n".into(),
        "|a|b|\n|-:|-:|\n|-2|3000|\n|-5|1|\n|4|0|\n".into(),
        "[[np.int64(-2), np.int64(3000)], [np.int64(-5), np.int64(1)], [np.int64(4), np.int64(0)]]"
            .into(),
        "vec![vec![-2i32, 3_000], vec![-5, 1], vec![4, 0]]".into(),
        "{{-2L, 3000L}, {-5L, 1L}, {4L, 0L}}".into(),
        legacy(encoding_rs::WINDOWS_1252, "Höhle\n–2;3000\n–5;1\n4;0\n"),
        legacy(encoding_rs::GBK, "输入：[[-2，3000]，[-5，1]，[4，0]]"),
        legacy(encoding_rs::SHIFT_JIS, "地下\n－2，3000\n－5，1\n4，0\n"),
    ];
    for file in files {
        assert_eq!(grid_with(&Reader::default(), file), rooms(&[[-2, 3000], [-5, 1], [4, 0]]));
    }
}

#[test]
fn a_typo_never_drops_a_row() {
    let mut rng = Rng::with_seed(3);
    let texts = [
        "-2,-13,3\n-5,-10,1\n10,30,-5\n",
        "-12 13\n-15 10\n",
        "-12\n15\n",
        "[[-2,-13],[-5,10],[10,30]]",
        "{{12, 3}, {15, 1}}",
    ];
    for text in texts.into_iter().cycle().take(3000) {
        let shape = |rows: Rows| (rows.len(), rows[0].len());
        let mut typed = text.as_bytes().to_vec();
        let digits: Vec<usize> =
            (0..typed.len()).filter(|&at| typed[at].is_ascii_digit()).collect();
        typed[rng.choice(digits).unwrap()] = rng.choice(*b"oOlIqwe.?_").unwrap();
        if let Ok((levels, _)) = read_with(&Reader::default(), typed.clone()) {
            let whole = shape(grid_with(&Reader::default(), text));
            assert_eq!(
                (levels.len(), shape(rows_of(levels[0].grid()))),
                (1, whole),
                "{}",
                typed.escape_ascii()
            );
        }
    }
}

#[test]
fn doubtful_files_keep_every_row_and_say_so() {
    let cases = [
        ("0,1,2\n5,5,5\n", 2, "--header"),
        ("1,7\n2,7\n3,7\n", 3, "--row-labels"),
        ("2 2\n-4 -9\n-6 1\n", 3, "--format judge"),
        ("1 2 -3 -4\n", 1, "--format judge"),
        ("a,b,c\n-1,2,\n3,4,\n", 2, "the last is empty"),
        ("west,1,2\neast,3,4\nTotal,4,6\n", 3, "`Total`"),
        ("   a  b\n1 -5  1\n0 -2  3\n", 2, "--row-labels"),
        (",index,a\n0,0,-2\n1,1,-5\n", 2, "row labels too"),
        ("-2,-3\n,\n10,30\n", 2, "a row of empty cells"),
        ("1;2;;\r3;4;;\r;;;\r", 2, "a row of empty cells"),
        ("-1,-2,-3\n#,-50,#\n-1,-1,-1\n", 2, "`#` starts a comment"),
        ("A = [-2 -3 3\n-5 -10 1];", 1, "read as one row"),
        ("int a[2][2] = {1, 2, 3, 4};", 1, "read as one row"),
        ("3 2\n-2 -3 3\n-5 -10 1\n", 3, "the other way round"),
        ("[[1,null],[None,2]]", 2, "2 cells"),
        ("start = [0, 0]\ngrid = [[1,2],[3,4]]", 2, "1 flat array"),
    ];
    for (text, rows, words) in cases {
        let (levels, warnings) = read_with(&Reader::default(), text).unwrap();
        assert!(levels[0].grid().rows() == rows && warnings.contains(words), "{text}: {warnings}");
    }
    let mut reader = Reader::default();
    (reader.header, reader.row_labels) = (Some(true), Some(true));
    assert_eq!(grid_with(&reader, "Title\n9,9,9\n1,7,8\n"), rooms(&[[7, 8]]));
    (reader.header, reader.row_labels) = (Some(false), Some(false));
    assert_eq!(grid_with(&reader, "0,1,2\n1,7,8\n"), rooms(&[[0, 1, 2], [1, 7, 8]]));
}

#[test]
fn several_arrays_are_several_cases() {
    for text in [
        "[[1,2]]\n[[3],[4]]\n",
        "[[[1,2]],[[3],[4]]]",
        "[1,2] [[3],[4]]",
        "[{\"g\":[[1,2]]},{\"g\":[[3],[4]]}]",
    ] {
        let (levels, _) = read_with(&Reader::default(), text).unwrap();
        let grids: Vec<_> = levels.iter().map(|level| rows_of(level.grid())).collect();
        assert_eq!(grids, [rooms(&[[1, 2]]), rooms(&[[3], [4]])], "{text}");
    }
}

#[test]
fn scaling_is_exact_and_rounds_down() {
    let mut reader = Reader::default();
    reader.scale = "100".parse().ok();
    let text = "0.29,-0.551,2.899999999999999800e-01,-7.000000000000000666e-02,-1e-30,0.0099999999999999999999,7\n";
    assert_eq!(grid_with(&reader, text), rooms(&[[29, -56, 29, -7, -1, 0, 700]]));
    assert_refused(&reader, "21474837\n", "once scaled");
    reader.scale = "0.5".parse().ok();
    assert_eq!(grid_with(&reader, "[[3,-3,4294967294]]"), rooms(&[[1, -2, i32::MAX]]));
    assert!(
        ["0", "-1", "x", "1e99"].iter().all(|text| text.parse::<minhp_formats::Scale>().is_err())
    );
}

#[test]
fn bad_text_is_refused_with_its_place() {
    let long_line = format!("{}oops,{}1\n", "1,".repeat(500_000), "1,".repeat(500_000));
    let cases = [
        ("", "empty"),
        ("1,2\r\n3,4\r\n5\r\n", "file:3:2: this row has 1 room"),
        ("1,2\n3,4,5\n6,7\n", "file:2:5: this row has 3 rooms"),
        ("1,2\n3,4,5\n6,7,8\n", "this row has 2 rooms"),
        ("−1，２\n３，é\n", "file:2:3: `é`"),
        ("1,2\n3,n/a\n", "`n/a` is not"),
        ("1,2\n3,inf\n", "infinite"),
        ("#N/A,2\n3,4\n", "file:1:1"),
        ("1;2\n3;1.000\n", "thousands"),
        ("1,2\n3,2147483648\n", "out of range"),
        ("1,2\n3,1e999999999999\n", "out of range"),
        ("1,2\n3,\x1b[2J\n", "\\u{1b}[2J"),
        ("[[1,2],[3]]", "file:1:8: this row has 1 room"),
        ("[[1,,2]]", "file:1:5: this cell is empty"),
        ("[[1,2 3]]", "comma"),
        ("[[1,2],3]", "file:1:8"),
        ("[1,2],[3,4]]", "closes nothing"),
        ("[[1,2],[3,4]", "cut short"),
        ("[[1,2],[3,4}]", "closes nothing"),
        ("[[[[1]]]]", "nested"),
        (&"[".repeat(100_000), "nested"),
        ("np.array([1,2,3,4]).reshape(2,2)", "runs no code"),
        ("-np.array([[1,2]])", "runs no code"),
        ("[[-1,-2]] * 3", "runs no code"),
        ("vec![vec![0; 3]; 3]", "count"),
        ("3 4\n1 2 3 4\n5 6 7 8\n", "announces 3 × 4"),
        ("99999999999 99999999999\n1 2 3\n", "announces"),
        ("\0\0\0\u{1}", "not a kind of file"),
        ("1\0,\x002\0\n\0", "save it as UTF-8"),
        ("1,2\u{2028}3,4", "U+2028"),
        (&long_line, "file:1:1000001: `oops`"),
    ];
    for (text, words) in cases {
        assert_refused(&Reader::default(), text, words);
    }
    assert_refused(&Reader::default(), &gzip(b"1,2\n3,4\n")[..15], "gzip");
}

#[test]
fn limits_are_kept() {
    let mut reader = Reader::default();
    reader.max_cells = 5;
    for text in [
        "1,2,3\n4,5,6\n",
        "[[1,2,3],[4,5,6]]",
        "d = {{1,2,3},{4,5,6}}",
        "2 3\n1 2 3\n4 5 6\n",
        "S..\n..E\n",
    ] {
        assert_refused(&reader, text, "--max-cells");
    }
    (reader.max_spool, reader.format) = (1 << 21, Format::Delimited);
    assert_refused(&reader, gzip(&b"1\n".repeat(1 << 21)), "--max-spool");
}

#[test]
fn a_file_that_shrinks_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "1,2\n".repeat(1 << 20)).unwrap();
    let source = Reader::default().open(&file).unwrap();
    file.as_file().set_len(1 << 20).unwrap();
    let error = Reader::default().solve(&source, &minhp::Options::default()).unwrap_err();
    assert!(error.to_string().contains("changed while it was read"), "{error}");
}

#[test]
fn a_file_that_is_rewritten_in_place_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "1,2\n".repeat(1 << 20)).unwrap();
    file.as_file().set_modified(std::time::UNIX_EPOCH).unwrap();
    let source = Reader::default().open(&file).unwrap();
    std::io::Write::write_all(&mut file.as_file(), b"3,4\n").unwrap();
    let error = Reader::default().solve(&source, &minhp::Options::default()).unwrap_err();
    assert!(error.to_string().contains("changed while it was read"), "{error}");
}
