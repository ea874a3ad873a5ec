//! Levels of maps, each by itself or all joined.

use minhp::{Atlas, Layout, Moves};

use crate::build::case::Case;
use crate::build::explainer::Explainer;
use crate::build::grids::part_of;
use crate::build::join::{self, Joined};
use crate::build::painted::Builder;
use crate::build::reader::Reader;
use crate::error::{Error, fault};
use crate::read::job::{Job, Reading};
use crate::read::maps::{self, Book, Canvas, Sheet};
use crate::read::numbers;
use crate::read::tables::cell::Numbers;
use crate::remedy::{advice, option};
use crate::rules::choices::{Format, Join};

impl Reader {
    pub(super) fn map_cases(&self, job: &mut Job<'_>, format: Format) -> Result<Vec<Case>, Error> {
        Ok(self.sheets(job, format)?.into_iter().map(|sheet| self.map_case(sheet)).collect())
    }

    fn map_case(&self, sheet: Sheet) -> Case {
        let (file, part) = (sheet.source.name(), sheet.part());
        let settings = self.sections().settings(file, sheet.name.as_deref());
        let mut warnings = sheet.worded(&sheet.warnings);
        let case = sheet.canvas.and_then(|canvas| {
            let layout =
                if canvas.is_number_grid { Layout::Grid } else { Layout::Maps(Atlas::default()) };
            let mut builder = Builder::new(canvas, layout, self.settings.resolution);
            let name = sheet.name.clone().unwrap_or_else(|| sheet.source.stem());
            builder.maps = vec![(name, file.to_owned())];
            let built = builder.build(&self.legend, settings, self.value_scale());
            Case::of(file, part, settings, built)
        });
        match case {
            Ok(mut case) => {
                warnings.append(&mut case.warnings);
                Case { name: sheet.name, warnings, ..case }
            }
            Err(error) => Case { name: sheet.name, ..Case::new(file, settings, Err(error)) },
        }
    }

    pub(super) fn joined_case(
        &self,
        file: &str,
        sheets: Vec<Sheet>,
        join: Join,
        reading: &Reading,
    ) -> Result<Case, Error> {
        let Joined { canvas, atlas, files, stairs, are_number_grids, warnings, notes } =
            join::join(sheets, join, reading, self.sections())?;
        // Rooms without a map's name are in each map's marks by now.
        let mut settings = self.settings.clone();
        settings.forget_bare_rooms();
        let maps = atlas.maps().iter().map(|map| map.name.clone()).zip(files.clone()).collect();
        let layout = Layout::Maps(atlas);
        let mut explainer = Explainer::new(file, &layout);
        let mut builder = Builder::new(canvas, layout, settings.resolution);
        (explainer.files, builder.stairs, builder.maps) = (files.into(), stairs, maps);
        if are_number_grids {
            builder.defaults.moves = Moves::RightDown;
        }
        let built = builder.build(&self.legend, &settings, reading.scale);
        let mut case = Case::explained(file, explainer, &settings, built)
            .unwrap_or_else(|error| Case::new(file, &settings, Err(error)));
        case.warnings.splice(0..0, warnings);
        case.notes = notes;
        Ok(case)
    }

    /// The maps of a source. A number grid counts as one.
    pub(super) fn sheets(&self, job: &mut Job<'_>, format: Format) -> Result<Vec<Sheet>, Error> {
        if self.settings_for(job.source.name()).walls.is_some() {
            let cause = "`walls` serves heights, graphs, and grids without a legend or joining";
            return Err(job
                .source
                .error(fault(cause, "close these rooms with `wall = true` in the legend")));
        }
        let book = Book { legend: &self.legend, sections: self.sections() };
        if let Some(sheets) = maps::paint(job, format, book)? {
            return Ok(sheets);
        } else if self.settings.climb.is_some()
            || matches!(format, Format::Raster | Format::Edges | Format::Graphml)
        {
            let help = advice!["leave ", option("join"), " out"];
            return Err(job.source.error(fault("heights and graphs cannot be joined", help)));
        }
        let (source, reading, are_ids) =
            (job.source.clone(), job.reading, self.legend.has_bare_ids());
        if are_ids {
            // The scale is for the legend's values, not for ids.
            job.numbers = Numbers::Values(None);
        }
        let grids = numbers::read(job, format)?;
        if !are_ids {
            self.warn_of_idle_legend(job);
        }
        let (count, mut sheets) = (grids.len(), Vec::new());
        for (nth, grid) in grids.into_iter().enumerate() {
            let canvas = if are_ids {
                maps::paint_ids(reading, &grid, &self.legend)
            } else {
                Canvas::of_values(reading, &grid)
            };
            let canvas = canvas.map_err(|fault| match part_of(nth, count) {
                Some(part) => source.error(fault.within(part)),
                None => source.error(fault),
            })?;
            let mut sheet = Sheet::new(&source, Ok(canvas));
            if count > 1 {
                sheet.name = Some(format!("{}-{}", source.stem(), nth + 1));
            }
            sheets.push(sheet);
        }
        Ok(sheets)
    }
}
