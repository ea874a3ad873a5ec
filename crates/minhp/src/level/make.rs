//! Makes a level of each layout, and gives it rules.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::level::items::Items;
use crate::level::rules::{check_on_grid, on_a_wall};
use crate::{
    Atlas, Error, Grid, Layout, Level, Map, Notation, Pos, Resolution, Rules, Terrain, Tiling,
    memory,
};

impl Level {
    /// Puts a grid of numbers under rules.
    ///
    /// # Errors
    /// If a rule is out of range, or the start, a goal or a room that refills is a
    /// wall or off the grid.
    pub fn new(grid: Grid, rules: Rules) -> Result<Self, Error> {
        let level = Self::on(Layout::Grid, grid, rules, None)?;
        level.check_complete()?;
        Ok(level)
    }

    /// The maps of a game, each with its rooms. Give it a start and a goal.
    ///
    /// ```
    /// use minhp::{Grid, Level, Map, Options};
    ///
    /// let hall = (Map::new("hall", 1, 2, 0), Grid::new(vec![0, -3], 2)?);
    /// let cellar = (Map::new("cellar", 2, 1, 1), Grid::new(vec![-2, 0], 1)?);
    /// let mut game = Level::of_maps(vec![hall, cellar])?;
    /// game.add_link(game.find("hall:0,1")?, game.find("cellar:0,0")?, 0)?;
    /// game.set_start(game.find("hall:0,0")?)?;
    /// game.set_goals(&[game.find("cellar:1,0")?])?;
    ///
    /// let answer = minhp::route(&game, &Options::default())?;
    /// assert_eq!(answer.need(), Some(6));
    /// assert_eq!(answer.route().unwrap().to_string(), "R @cellar:0,0 D");
    /// # Ok::<(), minhp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a grid has another size than its map, and as for [`Atlas::of_maps`].
    pub fn of_maps(maps: Vec<(Map, Grid)>) -> Result<Self, Error> {
        let (maps, grids): (Vec<Map>, Vec<Grid>) = maps.into_iter().unzip();
        let atlas = Atlas::of_maps(maps)?;
        let mut all = atlas.grid()?;
        for (map, grid) in atlas.maps().iter().zip(&grids) {
            if (map.rows, map.cols) != (grid.rows(), grid.cols()) {
                let cause = format!("the map {:?} has another size than its grid", map.name);
                return Err(Error::Invalid(format!("{cause}; give both the same")));
            }
            for pos in grid.rooms() {
                all.set(map.in_level(pos), grid.get(pos));
            }
        }
        Self::with_defaults(Layout::Maps(atlas), all, None)
    }

    /// Heights, crossed in eight directions. Amounts are worked in whole multiples of the
    /// resolution. [`Terrain`] has an example.
    ///
    /// # Errors
    /// If a move would cost over 2^31 - 1 multiples of the resolution.
    pub fn of_terrain(terrain: Terrain, resolution: Resolution) -> Result<Self, Error> {
        let grid = terrain.grid()?;
        Self::with_defaults(Layout::Terrain(terrain.into()), grid, Some(resolution))
    }

    /// One-way edges, each with the node that it leaves, the node that it enters, and its cost.
    /// Costs are rounded up to whole multiples of the resolution. Give it a start and a goal.
    ///
    /// ```
    /// use minhp::{Level, Options, Resolution};
    ///
    /// let edges = [("depot", "pass", 4.5), ("pass", "lake", -2.0), ("depot", "lake", 5.0)];
    /// let mut roads = Level::of_graph(&edges, Resolution::THOUSANDTH)?;
    /// roads.set_start(roads.find("depot")?)?;
    /// roads.set_goals(&[roads.find("lake")?])?;
    ///
    /// let answer = minhp::route(&roads, &Options::default())?;
    /// assert_eq!(answer.to_string(), "4.5");
    /// assert_eq!(answer.route().unwrap().to_string(), "@pass @lake");
    /// # Ok::<(), minhp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no edges, or a cost is no number or over 2^31 - 1 multiples either way.
    pub fn of_graph(edges: &[(&str, &str, f64)], resolution: Resolution) -> Result<Self, Error> {
        let (mut nodes, mut numbers) = (Vec::new(), FxHashMap::default());
        for name in edges.iter().flat_map(|&(from, to, _)| [from, to]) {
            if !numbers.contains_key(name) {
                numbers.insert(name, Pos::new(nodes.len(), 0));
                nodes.push(name.to_owned());
            }
        }
        let atlas = Atlas::of_nodes(nodes, Vec::new());
        let grid = atlas.grid()?;
        let mut level = Self::with_defaults(Layout::Graph(atlas), grid, Some(resolution))?;
        for &(from, to, cost) in edges {
            let gain = resolution.units(-cost);
            let Some(units) = gain.and_then(|gain| i32::try_from(-gain).ok()) else {
                return Err(Error::Invalid(format!(
                    "the edge from {from:?} to {to:?} costs {cost}; keep it within ±{}, or give a \
                     coarser resolution",
                    resolution.show(i32::MAX.into())
                )));
            };
            level.add_rounded_link(numbers[from], numbers[to], units, cost)?;
        }
        Ok(level)
    }

    /// A level of any layout. [`Layout::rules`] gives rules to start from. Values, costs and
    /// rules are in whole multiples of the resolution.
    ///
    /// # Errors
    /// If the grid does not fit the layout, and as for [`set_rules`](Self::set_rules).
    pub fn on(
        layout: Layout,
        grid: Grid,
        rules: Rules,
        resolution: Option<Resolution>,
    ) -> Result<Self, Error> {
        let grid = if layout.atlas().is_stored_in(&grid) { grid } else { grid.padded()? };
        layout.check_fits(&grid)?;
        let mut level = Self {
            notation: Notation::new(layout.atlas(), resolution),
            layout,
            grid,
            rules: Rules::default(),
            start: Pos::default(),
            goals: Vec::new(),
            refills: FixedBitSet::new(),
            items: Items::default(),
            passages: Arc::default(),
        };
        level.set_rules(rules)?;
        Ok(level)
    }

    fn with_defaults(
        layout: Layout,
        grid: Grid,
        resolution: Option<Resolution>,
    ) -> Result<Self, Error> {
        let rules = layout.rules(resolution);
        Self::on(layout, grid, rules, resolution)
    }

    /// Puts the same rooms, items and links under other rules. The goals and the cap are left
    /// to the questions that need them.
    ///
    /// # Errors
    /// If the floor or a cost is out of range, the start, a waypoint or a refill is a wall or
    /// off the grid, the rooms cannot have that tiling, or memory runs out. The level is then
    /// unchanged.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        self.check_rules(&rules)?;
        if !rules.refills.is_empty() {
            memory::check(self.grid.cells.len() / 8, 1)?;
        }
        self.refills = rules.refills.iter().map(|&pos| self.grid.index(pos)).collect();
        self.start = rules.start.unwrap_or_default();
        self.goals = rules.goals.iter().copied().filter(|&goal| self.grid.contains(goal)).collect();
        self.goals.sort_unstable();
        self.goals.dedup();
        if rules.goals.is_empty() && self.layout.ends_in_corners() {
            self.goals.push(Pos::new(self.grid.rows() - 1, self.grid.cols() - 1));
        }
        self.rules = rules;
        Ok(())
    }

    fn check_rules(&self, rules: &Rules) -> Result<(), Error> {
        rules.check_floor_and_costs(&self.notation)?;
        let start = ("start", rules.start.as_slice());
        for (what, rooms) in [start, ("refill", &rules.refills), ("waypoint", &rules.via)] {
            for &pos in rooms {
                check_on_grid(what, pos, self.grid.rows(), self.grid.cols())?;
                self.grid.get(pos).ok_or_else(|| on_a_wall(what, self.notation.place(pos)))?;
            }
        }
        if rules.tiling != self.rules.tiling && self.passages.has_fences() {
            let cause =
                "fences lie between rooms of one shape; read the level again with the other";
            return Err(Error::Unsupported(cause.into()));
        }
        let Layout::Terrain(terrain) = &self.layout else { return Ok(()) };
        if rules.tiling != Tiling::Squares {
            return Err(Error::Unsupported("heights serve one grid of square rooms only".into()));
        }
        let extra_cost = rules.step_cost.max(rules.diagonal_cost.unwrap_or(0));
        terrain.check_costs(extra_cost, self.notation.resolution.unwrap_or(Resolution::ONE))
    }

    /// Sets the room that is entered first.
    ///
    /// # Errors
    /// If it is a wall or off the grid.
    pub fn set_start(&mut self, start: Pos) -> Result<(), Error> {
        self.set_rules(Rules { start: Some(start), ..self.rules.clone() })
    }

    /// Sets the rooms that end the walk.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn set_goals(&mut self, goals: &[Pos]) -> Result<(), Error> {
        self.set_rules(Rules { goals: goals.to_vec(), ..self.rules.clone() })
    }

    /// Sets the [waypoints](Rules::via).
    ///
    /// # Errors
    /// If one is a wall or off the grid.
    pub fn set_via(&mut self, via: &[Pos]) -> Result<(), Error> {
        self.set_rules(Rules { via: via.to_vec(), ..self.rules.clone() })
    }

    /// Sets the rooms that refill.
    ///
    /// # Errors
    /// If one is a wall or off the grid.
    pub fn set_refills(&mut self, refills: &[Pos]) -> Result<(), Error> {
        self.set_rules(Rules { refills: refills.to_vec(), ..self.rules.clone() })
    }

    /// Sets the cap, in the level's own units and rounded down.
    ///
    /// # Errors
    /// As for [`units`](Self::units).
    pub fn set_cap(&mut self, cap: f64) -> Result<(), Error> {
        self.rules.cap = Some(self.units(cap)?);
        Ok(())
    }

    /// Sets the unit of its amounts, and that of its lengths. This is for readers, and may change.
    #[doc(hidden)]
    pub fn set_units(&mut self, unit: Option<String>, length_unit: Option<String>) {
        (self.notation.unit, self.notation.length_unit) = (unit, length_unit);
    }

    /// The same links and ground, between rooms of other values and without items.
    pub(crate) fn with_grid(&self, grid: Grid, rules: Rules) -> Result<Self, Error> {
        let level = Self::on(self.layout.clone(), grid, rules, self.notation.resolution)?;
        level.check_complete()?;
        Ok(Self { passages: self.passages.clone(), ..level })
    }
}
