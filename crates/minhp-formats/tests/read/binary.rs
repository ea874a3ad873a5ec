use fastrand::Rng;
use minhp_formats::Reader;
use rust_xlsxwriter::Workbook;

use crate::{Rows, assert_refused, grid_with, gzip, read_with, rooms, rows_of, third_party};

fn npy(version: u8, descr: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    let length = (header.len() as u32).to_le_bytes();
    [
        b"\x93NUMPY",
        &[version, 0][..],
        &length[..if version == 1 { 2 } else { 4 }],
        header.as_bytes(),
        data,
    ]
    .concat()
}

#[test]
fn random_grids_read_back_from_every_npy_type_and_order() {
    let mut rng = Rng::with_seed(1);
    let types = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"];
    for dtype in types.into_iter().cycle().take(500) {
        let (rows, cols, is_fortran, is_big) =
            (rng.usize(1..40), rng.usize(1..40), rng.bool(), rng.bool());
        let least = if dtype.starts_with('u') { 0 } else { -128 };
        let grid: Rows =
            (0..rows).map(|_| (0..cols).map(|_| Some(rng.i32(least..128))).collect()).collect();
        let data = (0..rows * cols).flat_map(|nth| {
            let value = if is_fortran {
                grid[nth % rows][nth / rows]
            } else {
                grid[nth / cols][nth % cols]
            }
            .unwrap();
            let mut bytes = match dtype {
                "f2" => half::f16::from_f64(value.into()).to_le_bytes().to_vec(),
                "f4" => (value as f32).to_le_bytes().to_vec(),
                "f8" => f64::from(value).to_le_bytes().to_vec(),
                _ => i64::from(value).to_le_bytes()[..dtype[1..].parse().unwrap()].to_vec(),
            };
            if is_big {
                bytes.reverse();
            }
            bytes
        });
        let descr = format!("{}{dtype}", if is_big { '>' } else { '<' });
        let file = npy(
            rng.u8(1..4),
            &descr,
            is_fortran,
            &format!("({rows}, {cols})"),
            &data.collect::<Vec<_>>(),
        );
        assert_eq!(
            grid_with(&Reader::default(), if rng.bool() { gzip(&file) } else { file }),
            grid
        );
    }
}

#[test]
fn floats_scale_as_their_text_does() {
    let mut reader = Reader::default();
    reader.scale = "100".parse().ok();
    let hundredths = || -999..1000;
    let floats = || hundredths().map(|count| f64::from(count) / 100.0);
    let files = [
        ("<f8", floats().flat_map(f64::to_le_bytes).collect::<Vec<_>>()),
        ("<f4", floats().flat_map(|float| (float as f32).to_le_bytes()).collect()),
        ("<f2", floats().flat_map(|float| half::f16::from_f64(float).to_le_bytes()).collect()),
    ];
    for (descr, data) in files {
        assert_eq!(
            grid_with(&reader, npy(1, descr, false, "(1999,)", &data)),
            [hundredths().map(Some).collect::<Vec<_>>()],
            "{descr}"
        );
    }
}

#[test]
fn bad_npy_files_are_refused() {
    let floats = |floats: [f64; 2]| floats.map(f64::to_le_bytes).concat();
    let cases = [
        (npy(1, "<i4", false, "(100000, 100000)", &[0; 8]), "cut short"),
        (
            npy(1, "<i4", false, "(18446744073709551615, 18446744073709551615)", &[0; 8]),
            "cut short",
        ),
        (npy(1, "<i4", false, "(1,)", &[0; 8]), "more than one array"),
        (npy(1, "<i4", false, "(0, 3)", &[]), "empty"),
        (npy(1, "|O", false, "(1,)", &[0; 8]), "`|O`"),
        (npy(9, "<i4", false, "(1,)", &[0; 4]), "version 9"),
        (npy(1, "<f8", false, "(1, 2)", &floats([0.0, 0.5])), "row 0, column 1: `0.5`"),
        (npy(1, "<f8", false, "(2, 1)", &floats([0.0, f64::INFINITY])), "row 1, column 0: `inf`"),
        (npy(1, "<u8", false, "(1,)", &[255; 8]), "18446744073709551615"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{".to_vec(), "header"),
    ];
    for (file, words) in cases {
        assert_refused(&Reader::default(), file, words);
    }
}

#[test]
fn workbooks_are_read_by_sheet() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 1, "Crypt, floor 2").unwrap().write_row(2, 1, ["a", "b", "c"]).unwrap();
    sheet.write_row_matrix(3, 1, [[-2.0, 0.1 * 3.0 * 10.0, 0.0], [-5.0, 0.0, 7.0]]).unwrap();
    sheet.write(3, 3, "X").unwrap().write(4, 2, "−4").unwrap();
    workbook.add_worksheet().set_name("Other").unwrap().write_row_matrix(0, 0, [[9, 8]]).unwrap();
    workbook
        .add_worksheet()
        .write_row_matrix(0, 0, [[9, 8], [7, 6]])
        .unwrap()
        .write(1, 1, "oops")
        .unwrap();
    let (file, mut reader) = (workbook.save_to_buffer().unwrap(), Reader::default());
    assert_eq!(
        grid_with(&reader, file.clone()),
        [[Some(-2), Some(3), None], [Some(-5), Some(-4), Some(7)]]
    );
    reader.sheet = Some("other".into());
    assert_eq!(grid_with(&reader, gzip(&file)), rooms(&[[9, 8]]));
    for (sheet, words) in [("3", "file[Sheet3]: cell B2: `oops`"), ("Nope", "`Other`")] {
        reader.sheet = Some(sheet.into());
        assert_refused(&reader, file.clone(), words);
    }
    // A program that computes nothing leaves the value out.
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .set_formula_result_default("")
        .write(0, 0, 1)
        .unwrap()
        .write_formula(0, 1, "=A1")
        .unwrap();
    assert_refused(&Reader::default(), workbook.save_to_buffer().unwrap(), "no saved value");
    assert_refused(&reader, &file[..file.len() / 2], "no workbook");
}

#[test]
fn hidden_sheets_are_passed_over_and_formulas_must_be_worked_out() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_hidden(true).write_row(0, 0, [1, 1]).unwrap();
    workbook.add_worksheet().set_active(true).write_row(0, 0, [-7, 2]).unwrap();
    let file = workbook.save_to_buffer().unwrap();
    assert_eq!(grid_with(&Reader::default(), file), rooms(&[[-7, 2]]));
    // The writer saves 0 for the result.
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, -5).unwrap().write_formula(0, 1, "=A1*9").unwrap();
    assert_refused(&Reader::default(), workbook.save_to_buffer().unwrap(), "formula");
}

#[test]
#[ignore = "reads third-party files from MINHP_TEST_DATA"]
fn other_projects_npy_files_read_as_numpy_reads_them() {
    let paths: Vec<_> =
        third_party("npy").into_iter().filter(|path| path.extension().unwrap() == "npy").collect();
    assert!(paths.len() > 25);
    for path in paths {
        let (name, file) =
            (path.file_name().unwrap().to_string_lossy(), std::fs::read(&path).unwrap());
        let read = read_with(&Reader::default(), file).map(|(levels, _)| rows_of(levels[0].grid()));
        match name.rsplit('_').take(2).collect::<Vec<_>>()[..] {
            ["corder.npy", "2x3"] => assert_eq!(read, Ok(rooms(&[[0, 1, 2], [3, 4, 5]])), "{name}"),
            ["forder.npy", "2x3"] => assert_eq!(read, Ok(rooms(&[[0, 2, 4], [1, 3, 5]])), "{name}"),
            [_, "6x1"] => assert_eq!(read, Ok(rooms(&[[0], [1], [2], [3], [4], [5]]))),
            [_, "1x1"] => assert_eq!(read, Ok(rooms(&[[42]]))),
            ["inf.npy", _] => assert!(read.unwrap_err().contains("infinite")),
            [_, "bool"] => assert!(read.unwrap_err().contains("type")),
            _ => assert!(read.unwrap_err().contains("shape"), "{name}"),
        }
    }
}
