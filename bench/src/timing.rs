//! Times rivals in turns, so that a busy moment hits them alike.

use std::time::Instant;

/// The best time of each, in seconds, over at least five turns and two seconds.
pub fn best_of<const N: usize>(mut rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    best_times(|nth| rivals[nth]())
}

/// The same for rivals that `run` knows by number.
pub fn best_times<const N: usize>(mut run: impl FnMut(usize)) -> [f64; N] {
    let (began, mut best, mut turns) = (Instant::now(), [f64::MAX; N], 0);
    while turns < 5 || began.elapsed().as_secs_f64() < 2.0 {
        for (nth, best) in best.iter_mut().enumerate() {
            let start = Instant::now();
            run(nth);
            *best = best.min(start.elapsed().as_secs_f64());
        }
        turns += 1;
    }
    best
}

pub fn show(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}
