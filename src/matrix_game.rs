//! Best play in a zero-sum game in which one player picks a row and the other a column, both at once.

use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, Variable};

use crate::diagnostic::{Diagnostic, Result};

/// Payoffs and shares that differ by less than this are equal.
const TOLERANCE: f64 = 1e-7;
/// A linear program's time grows with the cube of its size, and is seconds at this many choices.
const MOST_CHOICES: usize = 500;

/// A game with at least one row and one column.
pub(crate) struct MatrixGame<F> {
    pub rows: usize,
    pub columns: usize,
    /// What a row wins from a column, on a scale of about 1.
    pub payoff: F,
}

/// How often each player picks each of its choices, so that neither gains by changing.
pub(crate) struct Equilibrium {
    /// What the rows' player wins on average.
    pub value: f64,
    pub rows: Vec<f64>,
    pub columns: Vec<f64>,
}

impl<F: Fn(usize, usize) -> f64> MatrixGame<F> {
    /// It starts with each player's safest choice, and adds the replies that beat the best play so far.
    /// So a game with a saddle point needs no linear program, and a large one seldom a large one.
    pub fn solve(&self) -> Result<Equilibrium> {
        let worst = |row| (0..self.columns).map(|column| (self.payoff)(row, column)).fold(f64::MAX, f64::min);
        let best = |column| (0..self.rows).map(|row| (self.payoff)(row, column)).fold(f64::MIN, f64::max);
        let row = first_greatest((0..self.rows).map(worst));
        let column = first_greatest((0..self.columns).map(|column| -best(column)));
        let mut play = Equilibrium {
            value: (self.payoff)(row, column),
            rows: mix(self.rows, [(row, 1.0)]),
            columns: mix(self.columns, [(column, 1.0)]),
        };
        let mut choices = [vec![row], vec![column]];
        loop {
            let [row_gains, column_gains] = self.gains(&play);
            let [rows, columns] = &mut choices;
            if add_replies(rows, &row_gains) + add_replies(columns, &column_gains) == 0 {
                return Ok(play);
            }
            check_size(rows.len().min(columns.len()))?;
            play = self.solve_among(rows, columns)?;
        }
    }

    /// Of the best mixes of rows, the one whose largest shares are smallest. Rows that are alike get
    /// equal shares, where `solve` would give all to any one of them.
    pub fn most_even_rows(&self) -> Result<Vec<f64>> {
        let play = self.solve()?;
        let [rows, columns] = self.gains(&play).map(|gains| indexes(&gains, |gain| gain > -TOLERANCE));
        let is_picked = |choices: &[usize], mix: &[f64]| choices.iter().all(|&choice| mix[choice] > 0.0);
        if is_picked(&rows, &play.rows) && is_picked(&columns, &play.columns) {
            return Ok(play.rows);
        }
        check_size(rows.len())?;
        // Each pass lowers the largest of the shares that have no cap yet, and caps those that can go no lower.
        // Any pass leaves a best mix, so a large game can do with few.
        let (mut caps, mut passes) = (vec![None; rows.len()], 0..(MOST_CHOICES / rows.len()).pow(2));
        loop {
            let mut problem = Problem::new(OptimizationDirection::Minimize);
            let largest = problem.add_var(1.0, (0.0, 1.0));
            let shares = add_shares(&mut problem, caps.iter().map(|cap: &Option<f64>| cap.unwrap_or(1.0)));
            for column in 0..self.columns {
                let gains = self.terms(&shares, &rows, column, play.value);
                if gains.iter().any(|&(_, gain)| gain < 0.0) {
                    problem.add_constraint(gains, ComparisonOp::Ge, 0.0);
                }
            }
            let free = (0..rows.len()).filter(|&index| caps[index].is_none());
            let under_largest = |index: usize| {
                (
                    index,
                    problem.add_constraint([(shares[index], 1.0), (largest, -1.0)], ComparisonOp::Le, 0.0),
                )
            };
            let mut bounds: Vec<_> = free.map(under_largest).collect();
            let (solution, free_count) = (optimum(&problem)?, bounds.len());
            bounds.retain(|&(_, bound)| solution.dual(bound).is_some_and(|price| price.abs() > TOLERANCE));
            let is_even = bounds.is_empty() || bounds.len() == free_count || solution.objective() < TOLERANCE;
            if is_even || passes.next().is_none() {
                let shares = shares.iter().map(|&share| solution.var_value(share));
                return Ok(mix(self.rows, rows.iter().copied().zip(shares)));
            }
            bounds.iter().for_each(|&(index, _)| caps[index] = Some(solution.objective()));
        }
    }

    /// What each row, and each column, would gain by being picked always against `play`.
    fn gains(&self, play: &Equilibrium) -> [Vec<f64>; 2] {
        let [rows, columns] = [&play.rows, &play.columns].map(|mix| indexes(mix, |share| share > 0.0));
        let of_row = |row| columns.iter().map(|&at| play.columns[at] * (self.payoff)(row, at)).sum::<f64>();
        let of_column =
            |column| rows.iter().map(|&at| play.rows[at] * (self.payoff)(at, column)).sum::<f64>();
        [
            (0..self.rows).map(|row| of_row(row) - play.value).collect(),
            (0..self.columns).map(|column| play.value - of_column(column)).collect(),
        ]
    }

    /// The rows' mix maximises the least that it wins. The columns' mix is the price of each of those bounds.
    fn solve_among(&self, rows: &[usize], columns: &[usize]) -> Result<Equilibrium> {
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let value = problem.add_var(1.0, (f64::NEG_INFINITY, f64::INFINITY));
        let shares = add_shares(&mut problem, rows.iter().map(|_| f64::INFINITY));
        let bound = |&column: &usize| {
            let terms = self.terms(&shares, rows, column, 0.0).into_iter().chain([(value, -1.0)]);
            (column, problem.add_constraint(terms, ComparisonOp::Ge, 0.0))
        };
        let bounds: Vec<_> = columns.iter().map(bound).collect();
        let solution = optimum(&problem)?;
        let prices = bounds.into_iter().map(|(column, bound)| (column, -solution.dual(bound).unwrap_or(0.0)));
        let shares = shares.iter().map(|&share| solution.var_value(share));
        Ok(Equilibrium {
            value: solution.objective(),
            rows: mix(self.rows, rows.iter().copied().zip(shares)),
            columns: mix(self.columns, prices),
        })
    }

    /// What a mix of `rows` wins from `column` beyond `base`.
    fn terms(&self, shares: &[Variable], rows: &[usize], column: usize, base: f64) -> Vec<(Variable, f64)> {
        let gains = rows.iter().map(|&row| (self.payoff)(row, column) - base);
        shares.iter().copied().zip(gains).filter(|(_, gain)| gain.abs() > 1e-9).collect()
    }
}

fn check_size(choices: usize) -> Result<()> {
    let fault =
        || Diagnostic::new(format!("more than {MOST_CHOICES} choices are in the running for the best mix"));
    if choices > MOST_CHOICES { Err(fault()) } else { Ok(()) }
}

/// Variables that add up to 1, each from 0 to its cap.
fn add_shares(problem: &mut Problem, caps: impl Iterator<Item = f64>) -> Vec<Variable> {
    let shares: Vec<_> = caps.map(|cap| problem.add_var(0.0, (0.0, cap))).collect();
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    shares
}

fn optimum(problem: &Problem) -> Result<Solution> {
    let fault = |cause: String| Diagnostic::new(format!("cannot work out the best mix of choices: {cause}"));
    let outcome = problem.solve().map_err(|error| fault(error.to_string()))?;
    outcome.into_solution().map_err(|_| fault("the solver stopped early".to_owned()))
}

/// Adds the choices that gain most, as many at a time as will double their number. Says how many.
fn add_replies(choices: &mut Vec<usize>, gains: &[f64]) -> usize {
    let mut replies = indexes(gains, |gain| gain > TOLERANCE);
    replies.retain(|reply| !choices.contains(reply));
    replies.sort_by(|&one, &two| gains[two].total_cmp(&gains[one]));
    replies.truncate(choices.len().max(8));
    choices.extend(&replies);
    replies.len()
}

/// A share for each of `count` choices, with no trace of the solver's rounding.
fn mix(count: usize, shares: impl IntoIterator<Item = (usize, f64)>) -> Vec<f64> {
    let mut mix = vec![0.0; count];
    shares.into_iter().filter(|&(_, share)| share > TOLERANCE).for_each(|(at, share)| mix[at] = share);
    let total: f64 = mix.iter().sum();
    mix.iter_mut().for_each(|share| *share /= total);
    mix
}

fn indexes(numbers: &[f64], is_wanted: impl Fn(f64) -> bool) -> Vec<usize> {
    (0..numbers.len()).filter(|&index| is_wanted(numbers[index])).collect()
}

fn first_greatest(numbers: impl Iterator<Item = f64>) -> usize {
    numbers.enumerate().min_by(|one, two| two.1.total_cmp(&one.1)).map_or(0, |(index, _)| index)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Dice;

    fn game(matrix: &[Vec<f64>]) -> MatrixGame<impl Fn(usize, usize) -> f64> {
        MatrixGame {
            rows: matrix.len(),
            columns: matrix[0].len(),
            payoff: |row: usize, at: usize| matrix[row][at],
        }
    }

    #[test]
    fn rows_that_are_alike_get_equal_shares() {
        let beats = |one: i32, two: i32| [0.5, 1.0, 0.0][(one - two).rem_euclid(3) as usize];
        let hands = [0, 0, 1, 2, 2, 2];
        let matrix = hands.map(|one| hands.map(|two| beats(one, two)).to_vec());
        let shares = game(&matrix).most_even_rows().unwrap();
        assert_eq!(
            shares.iter().map(|share| (share * 18e3).round() / 1e3).collect::<Vec<_>>(),
            [3., 3., 6., 2., 2., 2.]
        );
    }

    #[test]
    fn large_game_is_solved_if_few_choices_matter_and_else_refused() {
        let ladder =
            MatrixGame { rows: 900, columns: 900, payoff: |row: usize, at: usize| row.cmp(&at) as i8 as f64 };
        assert_eq!(ladder.most_even_rows().unwrap()[899], 1.0);
        assert!(MatrixGame { rows: 900, columns: 900, payoff: |_, _| 0.0 }.most_even_rows().is_err());
    }

    #[test]
    fn no_choice_beats_the_mixes_of_a_random_game() {
        let mut dice = Dice::new(7);
        for number in 0..300 {
            // Few levels make many ties, which are the hard case.
            let (most, levels) = (if number % 50 == 0 { 40 } else { 7 }, [1, 2, 1000][number % 3]);
            let [rows, columns] = [(); 2].map(|()| dice.between(1, most) as usize);
            let mut cell = || f64::from(dice.between(-levels, levels)) / f64::from(levels);
            let matrix: Vec<Vec<_>> = (0..rows).map(|_| (0..columns).map(|_| cell()).collect()).collect();
            let (play, even) = (game(&matrix).solve().unwrap(), game(&matrix).most_even_rows().unwrap());
            for mix in [&play.rows, &even] {
                let wins = |column: usize| {
                    matrix.iter().zip(mix).map(|(row, share)| row[column] * share).sum::<f64>()
                };
                assert!((0..columns).all(|column| wins(column) > play.value - 1e-6), "{matrix:?}");
            }
            let wins =
                |row: &Vec<f64>| row.iter().zip(&play.columns).map(|(cell, share)| cell * share).sum::<f64>();
            assert!(matrix.iter().all(|row| wins(row) < play.value + 1e-6), "{matrix:?}");
        }
    }
}
