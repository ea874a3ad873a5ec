//! GeoTIFF's account of a coordinate system, turned into a text that defines it.

use super::definition::{Definition, geographic_systems, unknown};
use super::units;
use crate::error::Fault;

pub(crate) const MODEL: u16 = 1024;
pub(crate) const RASTER_TYPE: u16 = 1025;
const CITATIONS: [u16; 3] = [3073, 1026, 2049];
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const DATUM: u16 = 2050;
const ANGULAR_UNIT: u16 = 2054;
const ELLIPSOID: u16 = 2056;
const RADIUS: u16 = 2057;
const POLAR_RADIUS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN: u16 = 2061;
const SHIFT: u16 = 2062;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const FIRST_PARALLEL: u16 = 3078;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;
const USER_DEFINED: u16 = 32767;

/// Each method's code, its name in WKT, and whether that speaks of a centre and not of an origin.
const METHODS: [(u16, &str, bool); 23] = [
    (1, "Transverse_Mercator", false),
    (3, "Hotine_Oblique_Mercator", true),
    (7, "Mercator_1SP", false),
    (8, "Lambert_Conformal_Conic_2SP", false),
    (9, "Lambert_Conformal_Conic_1SP", false),
    (10, "Lambert_Azimuthal_Equal_Area", true),
    (11, "Albers_Conic_Equal_Area", true),
    (12, "Azimuthal_Equidistant", true),
    (13, "Equidistant_Conic", true),
    (14, "Stereographic", false),
    (15, "Polar_Stereographic", false),
    (16, "Oblique_Stereographic", false),
    (17, "Equirectangular", false),
    (18, "Cassini_Soldner", false),
    (19, "Gnomonic", false),
    (20, "Miller_Cylindrical", true),
    (21, "Orthographic", false),
    (22, "Polyconic", false),
    (23, "Robinson", true),
    (24, "Sinusoidal", true),
    (27, "Transverse_Mercator_South_Orientated", false),
    (28, "Cylindrical_Equal_Area", false),
    (9815, "Hotine_Oblique_Mercator_Azimuth_Center", true),
];

/// The keys that may hold each parameter, and its name by an origin and by a centre.
const PARAMETERS: [(&[u16], [&str; 2]); 9] = [
    (&[3081, 3085, 3089], ["latitude_of_origin", "latitude_of_center"]),
    (&[3095, 3080, 3084, 3088], ["central_meridian", "longitude_of_center"]),
    (&[FIRST_PARALLEL], ["standard_parallel_1"; 2]),
    (&[3079], ["standard_parallel_2"; 2]),
    (&[3094], ["azimuth"; 2]),
    (&[3096], ["rectified_grid_angle"; 2]),
    (&[3092, 3093], ["scale_factor"; 2]),
    (&[3082, 3086, 3090], ["false_easting"; 2]),
    (&[3083, 3087, 3091], ["false_northing"; 2]),
];

/// A name in WKT, and its value.
type Parameter = (&'static str, f64);

/// The directory of keys, and the numbers and texts that they point into.
#[derive(Clone, Copy)]
pub(super) struct GeoKeys<'a>(pub(super) &'a [u16], pub(super) &'a [f64], pub(super) &'a str);

impl<'a> GeoKeys<'a> {
    /// The tag that holds a key's values, and where they are in it.
    fn entry(self, id: u16) -> Option<(u16, std::ops::Range<usize>)> {
        let &[_, tag, count, first] =
            self.0.as_chunks().0.iter().skip(1).find(|key| key[0] == id)?;
        Some((tag, first.into()..usize::from(first) + usize::from(count)))
    }

    fn short(self, id: u16) -> Option<u16> {
        self.entry(id).filter(|entry| entry.0 == 0).map(|entry| entry.1.start as u16)
    }

    /// A code of the EPSG.
    fn code(self, id: u16) -> Option<u16> {
        self.short(id).filter(|code| (1..USER_DEFINED).contains(code))
    }

    fn numbers(self, id: u16) -> Option<&'a [f64]> {
        self.1.get(self.entry(id).filter(|entry| entry.0 != 0)?.1)
    }

    fn number(self, id: u16) -> Option<f64> {
        self.numbers(id)?.first().copied()
    }

    /// WKT that stands in for the keys, as ESRI and GDAL write it.
    fn cited(self) -> Option<&'a str> {
        CITATIONS.into_iter().find_map(|id| {
            let text = self.2.get(self.entry(id)?.1.start..)?.split('|').next()?;
            text.strip_prefix("ESRI PE String = ")
        })
    }

    /// `None` if they name no system.
    pub(super) fn definition(self) -> Result<Option<String>, Fault> {
        if let Some(code) = self.code(PROJECTED_SYSTEM) {
            return self.of_code(code).map(Some);
        } else if let Some(wkt) = self.cited() {
            return Ok(Some(wkt.to_owned()));
        }
        let has_projection = self.short(METHOD).or(self.code(PROJECTION)).is_some();
        Ok(Some(match (self.short(MODEL), self.code(GEOGRAPHIC_SYSTEM)) {
            (Some(3), _) => return Err(unknown("its system is no map")),
            (Some(2), _)
                if self.short(ANGULAR_UNIT).is_some_and(|unit| ![9102, 9122].contains(&unit)) =>
            {
                return Err(unknown("its angles are not in degrees"));
            }
            (Some(2), Some(code)) => format!("EPSG:{code}"),
            (Some(2), None) => self.geographic()?,
            _ if has_projection => self.projected()?,
            (Some(1), _) => self.local()?,
            _ if self.short(LINEAR_UNIT).is_some() => self.local()?,
            _ => return Ok(None),
        }))
    }

    fn local(self) -> Result<String, Fault> {
        Ok(format!(r#"LOCAL_CS["unknown",UNIT["unknown",{}]]"#, self.linear_unit()?))
    }

    /// Some files give a known system another unit.
    fn of_code(self, code: u16) -> Result<String, Fault> {
        let known = Definition::of_code(code);
        let (Ok(known), Some(unit)) = (known, self.short(LINEAR_UNIT).and_then(units::of_code))
        else {
            return Ok(self
                .cited()
                .filter(|_| Definition::of_code(code).is_err())
                .map_or(format!("EPSG:{code}"), str::to_owned));
        };
        if proj4rs::Proj::from_proj_string(&known.proj.replace("NAD27", "NAD83"))
            .is_ok_and(|it| (it.to_meter() / unit - 1.0).abs() < 1e-4)
        {
            return Ok(format!("EPSG:{code}"));
        }
        let is_kept = |word: &&str| !word.starts_with("+units") && !word.starts_with("+to_meter");
        let words = Vec::from_iter(known.proj.split(' ').filter(is_kept));
        Ok(format!("{} +to_meter={unit}", words.join(" ")))
    }

    fn linear_unit(self) -> Result<f64, Fault> {
        let Some(code) = self.short(LINEAR_UNIT) else { return Ok(1.0) };
        let unit = units::of_code(code).or(self.number(LINEAR_UNIT_SIZE));
        unit.ok_or_else(|| {
            unknown(format!("its unit of length, {code} of the EPSG, is not known here"))
        })
    }

    /// The WKT of its latitudes and longitudes.
    fn geographic(self) -> Result<String, Fault> {
        // A datum's code lies 2,000 above that of its system.
        let code =
            self.code(GEOGRAPHIC_SYSTEM).or(self.code(DATUM).map(|code| code.saturating_sub(2000)));
        let known = code.map(Definition::of_code);
        let radius = match (known, self.number(RADIUS)) {
            (Some(Ok(known)), _) => return Ok(known.wkt),
            (_, Some(radius)) => radius,
            (Some(Err(fault)), None) => return Err(fault),
            (None, None) => {
                let part =
                    format!(r#"AUTHORITY["EPSG","{}"]"#, self.code(ELLIPSOID).unwrap_or(7030));
                let mut systems = geographic_systems().map(|(_, known)| known.wkt);
                return systems
                    .find(|wkt| wkt.contains(&part))
                    .ok_or_else(|| unknown("its ellipsoid is not known here"));
            }
        };
        let by_pole = self
            .number(POLAR_RADIUS)
            .map(|polar| radius / (radius - polar))
            .filter(|it| it.is_finite());
        let inverse = self.number(INVERSE_FLATTENING).or(by_pole).unwrap_or(0.0);
        let shift =
            self.numbers(SHIFT).map_or(String::new(), |numbers| format!(",TOWGS84{numbers:?}"));
        let meridian = self.number(PRIME_MERIDIAN).unwrap_or(0.0);
        Ok(format!(
            r#"GEOGCS["unknown",DATUM["unknown",SPHEROID["unknown",{radius},{inverse}]{shift}],PRIMEM["unknown",{meridian}],UNIT["degree",0.0174532925199433]]"#
        ))
    }

    /// The name of its method, and its parameters.
    fn projection(self) -> Result<(&'static str, Vec<Parameter>), Fault> {
        if let Some(code @ (16001..=16060 | 16101..=16160)) = self.code(PROJECTION) {
            let metres = [500_000.0, if code > 16100 { 1e7 } else { 0.0 }];
            let parameters = vec![
                ("central_meridian", f64::from(code % 100) * 6.0 - 183.0),
                ("scale_factor", 0.9996),
                ("false_easting", metres[0] / self.linear_unit()?),
                ("false_northing", metres[1] / self.linear_unit()?),
            ];
            return Ok(("Transverse_Mercator", parameters));
        }
        let code = self.short(METHOD).or(self.code(PROJECTION)).unwrap_or(0);
        let Some(&(_, name, has_centre)) = METHODS.iter().find(|method| method.0 == code) else {
            return Err(unknown(format!("its projection, {code} of GeoTIFF, is not served")));
        };
        let given = |(ids, names): (&[u16], [&'static str; 2])| {
            Some((names[usize::from(has_centre)], ids.iter().find_map(|&id| self.number(id))?))
        };
        let has_parallel = code == 7 && self.number(FIRST_PARALLEL).is_some();
        Ok((
            if has_parallel { "Mercator_2SP" } else { name },
            PARAMETERS.into_iter().filter_map(given).collect(),
        ))
    }

    fn projected(self) -> Result<String, Fault> {
        let (method, parameters) = self.projection()?;
        let mut wkt = format!(r#"PROJCS["unknown",{},PROJECTION["{method}"]"#, self.geographic()?);
        for (name, value) in parameters {
            wkt += &format!(r#",PARAMETER["{name}",{value}]"#);
        }
        Ok(wkt + &format!(r#",UNIT["unknown",{}]]"#, self.linear_unit()?))
    }

    /// The metres in a unit of height, if they say.
    pub(super) fn height_unit(self) -> Result<Option<f64>, Fault> {
        let of_system = self.code(VERTICAL_SYSTEM).map(units::of_vertical_system).transpose()?;
        let Some(code) = self.code(VERTICAL_UNIT) else { return Ok(of_system) };
        let unit = units::of_code(code).or(of_system.filter(|&unit| unit != 1.0));
        unit.map(Some).ok_or_else(|| {
            unknown(format!("its unit of height, {code} of the EPSG, is not known here"))
        })
    }

    pub(super) fn has_vertical_system(self) -> bool {
        self.short(VERTICAL_SYSTEM).is_some()
    }
}
