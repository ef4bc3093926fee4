//! Our search, over a value function in Python.
//!
//! At a fixed depth, which leaves a search asks about does not depend on their values. So it runs
//! twice: once to collect the leaves of many boards, which Python then values in large batches, and
//! once with those values.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use g2048_agents::search::Settings;
use g2048_agents::{Advice, Agent, Evaluator, Scoring};
use g2048_env::fast::{Board, Shape};
use g2048_env::{Grid, Rules, features};
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray3};
use pyo3::prelude::*;

use crate::boards::{Advised, advised, grids, with_new_tiles};

#[derive(Default)]
struct Leaves {
    values: HashMap<Grid, f32>,
    /// Those without a value yet, in the order in which they were met.
    wanted: Vec<Grid>,
}

struct Remembered {
    leaves: Rc<RefCell<Leaves>>,
    shape: Shape,
    scoring: Scoring,
}

impl Evaluator for Remembered {
    fn scoring(&self) -> Scoring {
        self.scoring
    }

    #[inline(never)]
    fn values<B: Board>(&mut self, afterstates: &[B], out: &mut [f32]) {
        let Leaves { values, wanted } = &mut *self.leaves.borrow_mut();
        for (afterstate, value) in afterstates.iter().zip(out) {
            *value = *values.entry(afterstate.to_grid(&self.shape)).or_insert_with_key(|&leaf| {
                wanted.push(leaf);
                0.0
            });
        }
    }
}

#[pyclass(frozen, module = "g2048._native")]
pub struct Search {
    settings: Settings,
    scoring: Scoring,
    batch_size: usize,
}

#[pymethods]
impl Search {
    /// With a `death`, values only rank boards. Without, they are points.
    #[new]
    fn new(depth: u8, cutoff: f32, discount: f32, death: Option<f32>, batch_size: usize) -> Search {
        let scoring =
            death.map_or(Scoring::points().learned(), Scoring::heuristic).discounted(discount);
        Search { settings: Settings { cutoff, ..Settings::depth(depth) }, scoring, batch_size }
    }

    /// `value` takes ranks, and gives one `f32` a board.
    fn advise<'py>(
        &self,
        value: &Bound<'py, PyAny>,
        ranks: PyReadonlyArray3<u8>,
        new_tiles: &str,
    ) -> PyResult<Advised<'py>> {
        let (py, (size, boards)) = (value.py(), grids(&ranks)?);
        let leaves = Rc::new(RefCell::new(Leaves::default()));
        let evaluator =
            Remembered { leaves: leaves.clone(), shape: Shape::new(size), scoring: self.scoring };
        let mut agent =
            self.settings.agent(evaluator, with_new_tiles(Rules::new(size), new_tiles)?);
        let mut advice: Vec<Option<Advice>> = Vec::new();
        while advice.len() < boards.len() {
            let boards = self.collect(py, agent.as_mut(), &boards[advice.len()..], &leaves)?;
            let wanted = std::mem::take(&mut leaves.borrow_mut().wanted);
            for batch in wanted.chunks(self.batch_size) {
                let values = value.call1((features::ranks(batch).into_pyarray(py),))?;
                let values: PyReadonlyArray1<f32> = values.extract()?;
                leaves
                    .borrow_mut()
                    .values
                    .extend(batch.iter().copied().zip(values.as_array().iter().copied()));
            }
            agent.reset();
            advice.extend(agent.advise_all(boards));
            leaves.borrow_mut().values.clear();
        }
        Ok(advised(py, &advice))
    }
}

impl Search {
    /// Searches the first boards until a batch of leaves is wanted, and returns those boards.
    fn collect<'a>(
        &self,
        py: Python,
        agent: &mut dyn Agent,
        boards: &'a [Grid],
        leaves: &RefCell<Leaves>,
    ) -> PyResult<&'a [Grid]> {
        agent.reset();
        let mut searched = 0;
        while searched < boards.len() && leaves.borrow().wanted.len() < self.batch_size {
            py.check_signals()?;
            agent.advise_all(&boards[searched..=searched]);
            searched += 1;
        }
        Ok(&boards[..searched])
    }
}
