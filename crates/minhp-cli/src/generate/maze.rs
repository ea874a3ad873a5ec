//! A maze by the sidewinder method, which needs only one row at a time.

use super::rng::Rng;

/// The rooms row by row, as a text map draws them. Passages cross at even rows
/// and columns, and lead from the top left to the bottom right.
pub(crate) fn maze(rows: usize, cols: usize, mut rng: Rng) -> impl Iterator<Item = u8> {
    let last_crossing = (cols - 1) / 2 * 2;
    (0..=rows).step_by(2).flat_map(move |row| {
        let (mut above, mut here) = (vec![b'#'; cols], vec![b'#'; cols]);
        let mut run_start = 0;
        // The last turn may only be for the row above.
        let width = if row < rows { cols } else { 0 };
        for col in (0..width).step_by(2) {
            here[col] = b'.';
            if col < last_crossing && (row == 0 || rng.below(3) > 0) {
                here[col + 1] = b'.';
            } else {
                above[run_start + 2 * rng.below((col - run_start) / 2 + 1)] = b'.';
                run_start = col + 2;
            }
        }
        if row + 1 >= rows {
            let last = if row < rows { &mut here } else { &mut above };
            last[last_crossing] = b'.';
            last[cols - 1] = b'E';
        }
        if row == 0 {
            here[0] = b'S';
        }
        let lines = [(row > 0).then_some(above), (row < rows).then_some(here)];
        lines.into_iter().flatten().flatten()
    })
}
