//! Where the moves of a walk lead on the ground. This is for writers and pictures, and may change.

use super::mileage::Edges;
use crate::level::passages::amount_of;
use crate::{Level, Move, Pos, Visit};

type Point = (f64, f64);

#[doc(hidden)]
impl Level {
    /// The x and y along a single link of a graph, from node to node. Empty if the nodes have none.
    pub fn line_of_link(&self, from: Pos, to: Pos, link: Option<usize>) -> Vec<Point> {
        let (points, data) = (self.notation.atlas.points(), &self.passages.edge_data);
        let (Some(&first), Some(&last)) = (points.get(from.row), points.get(to.row)) else {
            return Vec::new();
        };
        let shape = link.and_then(|link| data.shapes.get(data.number_of(link)? as usize));
        let mut line = shape.cloned().unwrap_or_default();
        // Both ways of an edge share its shape.
        let apart = |one: Point, other: Point| (one.0 - other.0).hypot(one.1 - other.1);
        if let [head, .., tail] = line[..]
            && apart(head, last) + apart(tail, first) < apart(head, first) + apart(tail, last)
        {
            line.reverse();
        }
        line.insert(0, first);
        line.push(last);
        line.dedup();
        line
    }

    /// For each move between some visits of a graph, the number of its single link.
    fn links_along(&self, visits: &[Visit]) -> Vec<Option<u32>> {
        let edges = Edges::of(self).ok().flatten();
        let link = |pair: &[Visit]| {
            edges.as_ref()?.named((pair[0].pos.row, pair[1].pos.row), pair[1].edge)
        };
        visits.windows(2).map(link).collect()
    }

    /// The [line](Self::line_of_link) of each of those moves.
    pub fn lines_along(&self, visits: &[Visit]) -> Vec<Vec<Point>> {
        let moves = visits.windows(2).zip(self.links_along(visits));
        moves
            .map(|(pair, link)| {
                self.line_of_link(pair[0].pos, pair[1].pos, link.map(|it| it as usize))
            })
            .collect()
    }

    /// How far the walker has come at each visit of a whole path, if moves have a length.
    pub fn distances_along(&self, path: &[Visit]) -> Option<Vec<f64>> {
        if !self.has_lengths() {
            return None;
        }
        let (lengths, mut distances) = (self.passages.edge_data.lengths(), vec![0.0]);
        for (visit, link) in path.iter().skip(1).zip(self.links_along(path)) {
            let length = match (self.terrain(), visit.entered_by) {
                (Some(terrain), Some(step)) if step != Move::Link => {
                    terrain.distance(step.offset())
                }
                _ => amount_of(lengths.unwrap_or_default(), link),
            };
            distances.push(distances[distances.len() - 1] + length);
        }
        Some(distances)
    }
}
