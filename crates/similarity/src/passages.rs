//! Finds the passages that match in two programs, for a reader to compare. They play no part in the score.
//!
//! Runs of equal statements are taken longest first. Each is then extended over statements that were put in or swapped.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use judge_model::similarity::{LineSpan, Passage};

use crate::program::{Program, Statement, shape_of};

/// In symbols. Shorter runs match by chance.
const SHORTEST_RUN: usize = 10;
const SHORTEST_PASSAGE: usize = 16;
/// How many statements on each side an extension may step over.
const WIDEST_GAP: usize = 3;
/// Of a statement that a program repeats, only so many are tried as the start of a run.
const MOST_STARTS: usize = 24;
const LONGEST_RUN: usize = 200;

struct Side<'a> {
    statements: Vec<&'a Statement<'a>>,
    shapes: Vec<u64>,
    is_taken: Vec<bool>,
}

/// Statements in each program.
#[derive(Clone)]
struct Match {
    a: Range<usize>,
    b: Range<usize>,
}

#[derive(Clone, Copy)]
enum Direction {
    Up,
    Down,
}

/// In the order of the first program.
pub fn matching_passages(a: &Program<'_>, b: &Program<'_>) -> Vec<Passage> {
    let (mut a, mut b) = (Side::of(a), Side::of(b));
    let mut passages = Vec::new();
    for run in equal_runs(&a, &b) {
        let mut places = run.a.zip(run.b);
        let Some((in_a, in_b)) =
            places.find(|&(in_a, in_b)| !a.is_taken[in_a] && !b.is_taken[in_b])
        else {
            continue;
        };
        let mut found = Match {
            a: in_a..in_a + 1,
            b: in_b..in_b + 1,
        };
        for direction in [Direction::Down, Direction::Up] {
            while found.extend(&a, &b, direction) {}
        }
        if a.symbols_in(&found.a).min(b.symbols_in(&found.b)) >= SHORTEST_PASSAGE {
            passages.push(Passage {
                a: a.take(found.a),
                b: b.take(found.b),
            });
        }
    }
    passages.sort_by_key(|passage| (passage.a.file, passage.a.first_line));
    passages
}

/// The longest come first.
fn equal_runs(a: &Side<'_>, b: &Side<'_>) -> Vec<Match> {
    let mut places_in_b: HashMap<u64, Vec<usize>> = HashMap::default();
    for (place, shape) in b.shapes.iter().enumerate() {
        places_in_b.entry(*shape).or_default().push(place);
    }
    let mut runs = Vec::new();
    for (in_a, shape) in a.shapes.iter().enumerate() {
        for &in_b in places_in_b
            .get(shape)
            .into_iter()
            .flatten()
            .take(MOST_STARTS)
        {
            let starts_earlier = in_a > 0 && in_b > 0 && a.shapes[in_a - 1] == b.shapes[in_b - 1];
            if starts_earlier && a.statements[in_a - 1].file == a.statements[in_a].file {
                continue;
            }
            let pairs = a.shapes[in_a..]
                .iter()
                .zip(&b.shapes[in_b..])
                .take(LONGEST_RUN);
            let length = pairs.take_while(|(one, other)| one == other).count();
            let run = Match {
                a: in_a..in_a + length,
                b: in_b..in_b + length,
            };
            if a.symbols_in(&run.a) >= SHORTEST_RUN {
                runs.push(run);
            }
        }
    }
    runs.sort_by_cached_key(|run| Reverse(a.symbols_in(&run.a)));
    runs
}

impl Match {
    /// Takes in the nearest further pair of equal statements, and returns whether there was one.
    fn extend(&mut self, a: &Side<'_>, b: &Side<'_>, direction: Direction) -> bool {
        let mut nearest: Option<(usize, usize, usize)> = None;
        for (gap_in_a, in_a) in a.free_beyond(&self.a, direction).enumerate() {
            for (gap_in_b, in_b) in b.free_beyond(&self.b, direction).enumerate() {
                let gap = gap_in_a + gap_in_b;
                // A bare `else` or `break` is everywhere, and bridges no gap.
                let can_bridge = gap == 0 || a.statements[in_a].symbols.len() > 2;
                let is_nearer = nearest.is_none_or(|(least, ..)| gap < least);
                if a.shapes[in_a] == b.shapes[in_b] && can_bridge && is_nearer {
                    nearest = Some((gap, in_a, in_b));
                }
            }
        }
        let Some((_, in_a, in_b)) = nearest else {
            return false;
        };
        self.a = self.a.start.min(in_a)..self.a.end.max(in_a + 1);
        self.b = self.b.start.min(in_b)..self.b.end.max(in_b + 1);
        true
    }
}

impl<'a> Side<'a> {
    fn of(program: &'a Program<'a>) -> Self {
        let statements: Vec<&Statement<'_>> = program.structure().collect();
        Self {
            shapes: statements
                .iter()
                .map(|statement| shape_of(&statement.symbols))
                .collect(),
            is_taken: vec![false; statements.len()],
            statements,
        }
    }

    /// The next few statements of the same file that are in no passage yet, nearest first.
    fn free_beyond(
        &self,
        range: &Range<usize>,
        direction: Direction,
    ) -> impl Iterator<Item = usize> {
        let (start, last) = (range.start, range.end - 1);
        let places = (1..=WIDEST_GAP + 1).map_while(move |step| match direction {
            Direction::Up => start.checked_sub(step),
            Direction::Down => Some(last + step),
        });
        places.take_while(move |&place| {
            self.is_taken.get(place) == Some(&false)
                && self.statements[place].file == self.statements[start].file
        })
    }

    fn symbols_in(&self, range: &Range<usize>) -> usize {
        let statements = self.statements[range.clone()].iter();
        statements.map(|statement| statement.symbols.len()).sum()
    }

    fn take(&mut self, range: Range<usize>) -> LineSpan {
        self.is_taken[range.clone()].fill(true);
        let (first, last) = (self.statements[range.start], self.statements[range.end - 1]);
        LineSpan {
            file: first.file,
            first_line: first.tokens[0].line,
            last_line: last.tokens[last.tokens.len() - 1].last_line(),
        }
    }
}
