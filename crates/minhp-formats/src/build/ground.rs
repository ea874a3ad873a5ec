//! The files that lie over a level: its friction, and its walls.

use std::path::Path;

use crate::beside::ends_in;
use crate::earth::{Point, Position, Rooms, Site, Stencil};
use crate::error::{Error, Fault, counted, fault};
use crate::read::detect::{Expect, detect};
use crate::read::geojson;
use crate::read::job::{Job, Reading};
use crate::read::rasters::{self, Raster};
use crate::rules::choices::Format;
use crate::source::Source;
use crate::source::prepare::unzip;

/// Two rasters line up if their corners are no more than this share of a cell apart.
const SLACK: f64 = 0.01;

/// What a level has that another file must fit.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    /// Its rows and columns.
    pub(super) size: (usize, usize),
    /// `None` unless it is a raster that says where it lies.
    pub(super) position: Option<&'a Position>,
    pub(super) site: Option<&'a Site<'a>>,
    pub(super) is_a_graph: bool,
}

/// How many cells the corners of one raster lie from those of another, at most.
fn cells_apart(one: &Position, other: &Position, (rows, cols): (usize, usize)) -> f64 {
    let corners = [(0, 0), (0, cols), (rows, 0), (rows, cols)].map(|(row, col)| {
        let found = one.row_and_col(other.point_at(row as f64, col as f64));
        (found.0 - row as f64).abs().max((found.1 - col as f64).abs())
    });
    corners
        .into_iter()
        .map(|apart| if apart.is_nan() { f64::MAX } else { apart })
        .fold(0.0, f64::max)
}

impl Ground<'_> {
    /// Whether the same x and y are another place on the globe in a second raster.
    fn has_another_system(&self, other: &Position) -> bool {
        let Some(site) = self.site else { return false };
        let apart = |one: [f64; 2], other: [f64; 2]| (one[0] - other[0]).hypot(one[1] - other[1]);
        let other_site = Site::new(other, Rooms::Cells(self.size.0, self.size.1));
        let (Ok(own), Ok(theirs)) =
            (site.degrees_of(site.middle()), other_site.degrees_of(site.middle()))
        else {
            return false;
        };
        // Where a datum's shift is not known, one system may seem to be two.
        let is_rough = site.doubt().or(other_site.doubt()).is_some();
        let (x, y) = site.middle();
        let cell =
            site.degrees_of((x + other.cell.0, y + other.cell.1)).map_or(0.0, |it| apart(own, it));
        apart(own, theirs) > if is_rough { 0.01 } else { cell.max(1e-4) }
    }

    fn check_lines_up(&self, other: &Raster, level: &str) -> Result<(), Fault> {
        let help = "put it on the same cells, as with `gdalwarp -te … -ts …`";
        let ((rows, cols), size) = (self.size, (other.rows(), other.cols));
        if self.is_a_graph && (other.cells.len() != rows || size.0.min(size.1) > 1) {
            let cause =
                format!("it is a grid, and {level} is a graph of {}", counted(rows, "node"));
            return Err(fault(cause, "give polygons as GeoJSON"));
        } else if !self.is_a_graph && size != self.size {
            let cause =
                format!("it has {} × {} cells, and {level} has {rows} × {cols}", size.0, size.1);
            return Err(fault(format!("it does not line up: {cause}"), help));
        }
        let (Some(own), Some(other)) = (self.position, &other.position) else { return Ok(()) };
        let cause = match cells_apart(own, other, size) {
            apart if apart > SLACK => format!(
                "its corners lie up to {} cells from those of {level}",
                (apart * 100.0).round() as f32 / 100.0
            ),
            _ if self.has_another_system(other) => {
                format!("it has another coordinate system than {level}")
            }
            _ => return Ok(()),
        };
        Err(fault(format!("it does not line up: {cause}"), help))
    }

    /// The cells of a second raster or grid.
    fn cells_of(
        &self,
        job: &mut Job<'_>,
        source: &Source,
        is_a_mask: bool,
    ) -> Result<Vec<f64>, Error> {
        // What is said of the level's own file does not hold for this one.
        let reading = Reading {
            is_format_given: false,
            header: None,
            row_labels: None,
            scale: None,
            sheet: None,
            ..job.reading.clone()
        };
        let (source, format) =
            reading.spooling(|spool| detect(source, Format::Auto, Expect::Numbers, spool))?;
        if format.is_a_map() || format == Format::Graphml {
            return Err(source.error(fault("this is no raster and no grid of numbers", "give one")));
        }
        let mut own = Job::new(&reading, source.clone());
        let Ok([mut raster]) = <[Raster; 1]>::try_from(rasters::read(&mut own, format, is_a_mask)?)
        else {
            return Err(source.error(fault("it holds several grids", "give one")));
        };
        self.check_lines_up(&raster, job.source.name()).map_err(|fault| source.error(fault))?;
        if let Some(warning) = rasters::blank_undeclared(&mut raster.cells).filter(|_| !is_a_mask) {
            own.warn(warning.replace("height", "factor"));
        }
        job.warnings.append(&mut own.warnings);
        Ok(raster.cells)
    }

    /// A factor for each room.
    pub(super) fn friction(&self, job: &mut Job<'_>, path: &Path) -> Result<Vec<f64>, Error> {
        let source = job.reading.open_named(path)?;
        if geojson::is_geojson(&source)? {
            let help = "make a raster of it with `gdal_rasterize`";
            return Err(source
                .error(fault("this is GeoJSON, and friction is a factor for each cell", help)));
        }
        let factors = self.cells_of(job, &source, false)?;
        if factors.contains(&0.0) {
            job.warn(format!(
                "{} has a friction of 0, on which distance is free; ordinary ground has 1",
                source.name()
            ));
        }
        let Some(room) = factors.iter().position(|&factor| factor < 0.0 || factor.is_infinite())
        else {
            return Ok(factors);
        };
        let (row, col) = (room / self.size.1, room % self.size.1);
        let cause = format!("the friction at row {row}, column {col} is {}", factors[room]);
        Err(source.error(fault(cause, "give a factor that is not negative, or no data for a wall")))
    }

    fn in_polygons(&self, job: &mut Job<'_>, source: &Source) -> Result<Vec<bool>, Error> {
        let Some(site) = self.site else {
            let cause = format!(
                "{} does not say where it lies, so polygons cannot be laid on it",
                job.source.name()
            );
            return Err(source
                .error(fault(cause, "give a raster that does, or nodes with an `x` and a `y`")));
        };
        let stencil = || Stencil::new(site, self.size.0 * self.size.1);
        let mut closed = stencil().map_err(|fault| job.source.error(fault))?;
        let (polygons, mut narrow) = (geojson::polygons(source)?, None);
        for (number, rings) in &polygons {
            let laid = job.reading.check_interrupt().and_then(|()| closed.lay(rings));
            let is_narrow =
                laid.map_err(|fault| source.error(fault.within(format!("feature {number}"))))?;
            narrow = narrow.or(is_narrow.then_some(number));
        }
        if !closed.marks.contains(&true)
            && let Ok(mut swapped) = stencil()
        {
            for (_, rings) in &polygons {
                let turned = |ring: &Vec<Point>| ring.iter().map(|&(x, y)| (y, x)).collect();
                if swapped.lay(&Vec::from_iter(rings.iter().map(turned))).is_err() {
                    break;
                }
            }
            if swapped.marks.contains(&true) {
                return Err(source.error(geojson::the_wrong_way_round()));
            }
        }
        if let Some(number) = narrow {
            let name = source.name();
            job.warn(format!("feature {number} of {name} is narrower than a cell, so routes may cross it; widen it"));
        }
        site.doubt().into_iter().for_each(|doubt| job.warn(doubt));
        Ok(closed.marks)
    }

    /// For each room, whether a file closes it.
    pub(super) fn walls(&self, job: &mut Job<'_>, path: &Path) -> Result<Vec<bool>, Error> {
        let source = job.reading.open_named(path)?;
        if ends_in(path, &["shp", "gpkg", "kml"]) {
            return Err(
                source.error(fault("this kind of file is not read", "export it as GeoJSON"))
            );
        }
        let unpacked = job.reading.spooling(|spool| unzip(&source, spool))?;
        let marks = if geojson::is_geojson(&unpacked)? {
            self.in_polygons(job, &job.reading.as_text(&unpacked)?)?
        } else {
            let cells = self.cells_of(job, &unpacked, true)?;
            if cells.iter().any(|cell| cell.is_nan()) && !cells.contains(&0.0) {
                let cause = "no cell is 0, and those without data are closed too";
                return Err(source.error(fault(
                    cause,
                    "give the open cells 0, as with `gdal_rasterize -init 0`",
                )));
            }
            cells.into_iter().map(|cell| cell != 0.0).collect()
        };
        if !marks.contains(&true) {
            let room = if self.is_a_graph { "node" } else { "cell" };
            job.warn(format!("{} closes no {room}", source.name()));
        }
        Ok(marks)
    }
}
