//! Intervals hold what is known to be true about as often as they claim to.

use codemon::{Estimate, Lab, Limits, Packs, Plan};

use super::*;

/// The share of `estimates`, each with its true value, whose interval holds that.
fn coverage(estimates: impl Iterator<Item = (Estimate, f64)>) -> f64 {
    let held: Vec<_> =
        estimates.map(|(rate, truth)| !rate.is_above(truth) && !rate.is_below(truth)).collect();
    held.iter().filter(|&&holds| holds).count() as f64 / held.len() as f64
}

fn lab(monsters: &[String], battles: u32) -> Lab {
    let packs = Packs::load(&[pack(monsters).path("")], Limits::default()).unwrap();
    Lab::new(packs, Plan { battles, ..Plan::default() }).unwrap()
}

/// Each name gives a match-up dice of its own, so copies of a monster are independent trials.
fn coverage_of_odds(speed_score: f64, keys: &str, truth: f64) -> f64 {
    let names: Vec<_> = (0..1800).map(|number| format!("M{number}")).collect();
    let skill = format!("type = \"coin\", strength = 0, {keys}");
    let copies = names.iter().map(|name| monster(name, 10, speed_score, &skill));
    let lab = lab(&copies.chain([plodder("Ogre", 10, 99)]).collect::<Vec<_>>(), 150);
    coverage(names.iter().map(|name| (lab.odds(name, "Ogre").unwrap().score.win_rate(), truth)))
}

// With 1,800 trials, a true 95% is measured within about a point.
const ABOUT_95: std::ops::Range<f64> = 0.93..0.973;

#[test]
fn interval_covers_known_odds() {
    for odds in [0.5, 0.3, 0.04] {
        let share = coverage_of_odds(1.0, &format!("odds = {odds}"), odds);
        assert!(ABOUT_95.contains(&share), "{share} at odds of {odds}");
    }
}

#[test]
fn interval_is_no_wider_than_draws_call_for() {
    let share = coverage_of_odds(1.0, "odds = 0.2, draws = 0.7", 0.55);
    assert!(ABOUT_95.contains(&share), "{share}");
}

#[test]
fn interval_is_no_wider_than_seats_call_for() {
    // As fast as the ogre, it gets to flip only from the first seat.
    let share = coverage_of_odds(9.0, "odds = 0.7", 0.35);
    assert!(ABOUT_95.contains(&share), "{share}");
}

#[test]
fn standings_cover_their_true_means_with_exact_match_ups_among_them() {
    let rosters = (0..600).map(|number| ["Imp", "Ogre", "Post"].map(|kind| format!("{kind}{number}")));
    let monsters = rosters.clone().flat_map(|[imp, ogre, post]| {
        [flipper(&imp, 1.0, 0.3), plodder(&ogre, 99, 99), plodder(&post, 1, 1)]
    });
    let lab = lab(&monsters.collect::<Vec<_>>(), 100);
    let standings = rosters.flat_map(|names| lab.tournament(&names).unwrap().standings);
    let truths = [("Imp", 0.3), ("Ogre", (0.7 + 1.0) / 2.0), ("Post", 0.7 / 2.0)];
    let truth = |name: &str| truths.iter().find(|(kind, _)| name.starts_with(kind)).unwrap().1;
    let share = coverage(standings.map(|standing| (standing.win_rate, truth(&standing.name))));
    assert!(ABOUT_95.contains(&share), "{share}");
}

#[test]
fn never_winning_leaves_room_for_a_rare_win() {
    let lab = lab(&[flipper("Imp", 1.0, 0.0), plodder("Post", 1, 1)], 100);
    let rate = lab.odds("Imp", "Post").unwrap().score.win_rate();
    // Wilson's interval for 0 of 100.
    assert_eq!((rate.value, rate.interval[0], (rate.interval[1] * 1e4).round()), (0.0, 0.0, 370.0));
}

#[test]
fn interval_covers_odds_near_the_ends_in_either_seat() {
    // A freak result in every sixth run; and two a run, in the one seat that hides them behind a mean of a half.
    for (speed_score, odds, truth) in [(1.0, 0.0011, 0.0011), (9.0, 0.973, 0.4865)] {
        let share = coverage_of_odds(speed_score, &format!("odds = {odds}"), truth);
        assert!(share > 0.94, "{share} at odds of {odds}");
    }
}
