//! Moves a box until solid tiles stop it.

use super::tile_map::TileMap;
use crate::diagnostic::Result;
use crate::sandbox::Sandbox;
use crate::world::Bounds;

/// A box that was put against a wall may be inside it by a rounding error, which must not count.
const SKIN: f64 = 1e-7;

impl TileMap {
    /// The centre that `bounds` comes to, and whether it was stopped across and down. It goes on along a wall
    /// that it meets. Each cell on its way is looked at, so no speed takes it through one.
    pub fn slide(&self, bounds: &Bounds, way: [f64; 2], sandbox: &Sandbox) -> Result<([f64; 2], [bool; 2])> {
        let (start, half) = ([bounds.x, bounds.y], [bounds.width / 2.0, bounds.height / 2.0]);
        let (mut centre, mut is_stopped) = (start, [false; 2]);
        // Steps of a quarter of a tile, across and down in turn, keep it near the straight line.
        let tiles = (way[0].abs() / self.tile_size[0]).min(way[1].abs() / self.tile_size[1]);
        let most_tiles = if tiles > 0.0 {
            (way[0].abs() / self.tile_size[0]).max(way[1].abs() / self.tile_size[1])
        } else {
            0.0
        };
        let steps = (4.0 * most_tiles).ceil().clamp(1.0, 4096.0) as u32;
        for step in 1..=steps {
            for axis in 0..2 {
                if !is_stopped[axis] && way[axis] != 0.0 {
                    let goal = start[axis] + way[axis] * (f64::from(step) / f64::from(steps));
                    let stop = self.first_stop(axis, centre, half, goal, sandbox)?;
                    (centre[axis], is_stopped[axis]) = (stop.unwrap_or(goal), stop.is_some());
                }
            }
        }
        Ok((centre, is_stopped))
    }

    /// Where a wall stops the centre on its way to `goal` along one axis. The tiles that it is in already do not.
    fn first_stop(
        &self,
        axis: usize,
        centre: [f64; 2],
        half: [f64; 2],
        goal: f64,
        sandbox: &Sandbox,
    ) -> Result<Option<f64>> {
        let (other, is_forward) = (1 - axis, goal > centre[axis]);
        let (near, far) = (centre[other] - half[other] + SKIN, centre[other] + half[other] - SKIN);
        let beside =
            self.lines(other, self.line_at(other, near.min(far)), self.line_at(other, near.max(far)));
        let mut ahead = if is_forward {
            let front = |centre: f64| centre + half[axis];
            self.lines(
                axis,
                self.line_at(axis, front(centre[axis]) - SKIN) + 1.0,
                self.line_at(axis, front(goal) - SKIN),
            )
        } else {
            let front = |centre: f64| centre - half[axis];
            self.lines(
                axis,
                self.line_at(axis, front(goal) + SKIN),
                self.line_at(axis, front(centre[axis]) + SKIN) - 1.0,
            )
        };
        let cell = |line: usize, cross: usize| {
            if axis == 0 { cross * self.columns + line } else { line * self.columns + cross }
        };
        while let Some(line) = if is_forward { ahead.next() } else { ahead.next_back() } {
            sandbox.spend(1 + beside.len() * self.layers.len())?;
            if beside.clone().any(|cross| self.is_solid(cell(line, cross))) {
                return Ok(Some(if is_forward {
                    self.edge(axis, line) - half[axis]
                } else {
                    self.edge(axis, line + 1) + half[axis]
                }));
            }
        }
        sandbox.spend(4).map(|()| None)
    }
}
