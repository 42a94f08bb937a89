//! What `--wav` records.

use super::{game, play};
use crate::support::Scratch;

const RATE: usize = 44_100;
/// A tick of the game `mine`.
const TICK: usize = RATE / 20;
/// Half a second of 440 hertz on the left, at 22,050 samples a second.
const OGG: &[u8] = include_bytes!("files/left.ogg");

/// The left channel and the right.
fn record(pack: &Scratch, options: &str) -> [Vec<i16>; 2] {
    play(pack, &format!("--wav mix.wav {options}")).ok();
    let samples: Vec<i16> =
        hound::WavReader::open(pack.path("mix.wav")).unwrap().samples().map(Result::unwrap).collect();
    [0, 1].map(|channel| samples.iter().copied().skip(channel).step_by(2).collect())
}

fn loud_ticks(samples: &[i16]) -> Vec<usize> {
    let ticks = samples.chunks(TICK).enumerate();
    ticks
        .filter(|(_, tick)| tick.iter().any(|level| level.unsigned_abs() > 500))
        .map(|(tick, _)| tick)
        .collect()
}

/// To the nearest ten.
fn hertz(samples: &[i16]) -> usize {
    let waves = samples.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
    (waves * RATE / samples.len() + 5) / 10 * 10
}

#[test]
fn sound_starts_at_its_tick_and_has_its_pitch() {
    let pack = game(
        "function Game:on_tick() if self.tick == 7 then self:play_sound(Sound.tone('A4', 0.5)) end end
        function Game:on_key_event() self:play_sound(Sound.noise(0.05)) end",
    );
    let [left, right] = record(
        &pack.with("keys.toml", "events = [{ tick = 2, key = 'a' }]"),
        "--ticks 20 --replay keys.toml",
    );
    assert_eq!((left.len(), &left), (20 * TICK, &right));
    assert_eq!(loud_ticks(&left), [2].into_iter().chain(7..17).collect::<Vec<_>>());
    assert_eq!(hertz(&left[7 * TICK..17 * TICK]), 440);
}

#[test]
fn joined_sounds_keep_their_order_their_speed_and_their_volume() {
    let pack = game(
        "local tune = Sound.sequence(Sound.melody('A3 - . A5', 0.5, 'square'), Sound.tone(300, 1):speed(2):volume(0.5))
        function Game:on_start() self:play_sound(tune) print(tune.seconds, tune == tune:repeated(1)) end",
    );
    let [left, _] = record(&pack, "--ticks 60");
    let halves: Vec<_> = left.chunks(RATE / 2).collect();
    assert_eq!(halves.iter().map(|half| hertz(half)).collect::<Vec<_>>(), [220, 220, 0, 880, 600, 0]);
    assert!((4800..5000).contains(halves[4].iter().max().unwrap()));
}

#[test]
fn music_goes_round_is_not_restarted_and_stops() {
    let pack = game(
        "function Game:on_tick() self:play_music(self.tick < 8 and Sound.melody('C5 . .', 0.05) or nil) end",
    );
    assert_eq!(loud_ticks(&record(&pack, "--ticks 12")[0]), [0, 3, 6]);
}

#[test]
fn last_sound_rings_out_after_the_end() {
    let pack = game(
        "function Game:on_start() self:play_music(Sound.noise(9)) end
        function Game:stop_when() self:play_sound(Sound.sequence(Sound.silence(0.1), Sound.noise(0.1))) return true end",
    );
    assert_eq!(loud_ticks(&record(&pack, "")[0]), [2, 3]);
}

#[test]
fn files_play_at_their_own_rates() {
    let pack =
        game("function Game:on_start() self:play_sound('Left.ogg') end").with("content/sounds/left.ogg", OGG);
    let [left, right] = record(&pack, "--ticks 20");
    assert_eq!((hertz(&left[..RATE / 2]), loud_ticks(&left).len(), loud_ticks(&right).len()), (440, 10, 0));

    for (bits_per_sample, sample_format) in
        [(8, hound::SampleFormat::Int), (24, hound::SampleFormat::Int), (32, hound::SampleFormat::Float)]
    {
        let pack =
            game("function Game:on_start() self:play_sound('a.wav') end").with("content/sounds/a.wav", "");
        let format = hound::WavSpec { channels: 1, sample_rate: 8000, bits_per_sample, sample_format };
        let mut file = hound::WavWriter::create(pack.path("content/sounds/a.wav"), format).unwrap();
        for sign in (0..4000).map(|at| if at % 40 < 20 { 1 } else { -1 }) {
            if bits_per_sample == 32 {
                file.write_sample(sign as f32 / 2.0)
            } else {
                file.write_sample(sign << (bits_per_sample - 2))
            }
            .unwrap();
        }
        file.finalize().unwrap();
        let [left, right] = record(&pack, "--ticks 10");
        assert_eq!((hertz(&left), left.iter().max(), &left), (200, Some(&16384), &right));
    }
}

#[test]
fn bad_sound_is_refused_whether_or_not_it_is_heard() {
    let cases = [
        ("self:play_sound('text.wav')", "`text.wav` cannot be read"),
        ("self:play_sound('cut.ogg')", "`cut.ogg` cannot be read"),
        ("self:play_sound('sounds/left.wav')", "did you mean `left.ogg`?"),
        ("self:play_sound('../../../left.ogg')", "does not exist"),
        ("Sound.tone('H2', 1)", "a note such as"),
        ("Sound.tone(440, 1, 'sqare')", "did you mean `square`?"),
        ("Sound.tone(440, 1e9)", "`sound_seconds`"),
        ("local s = Sound.noise(1) for _ = 1, 9 do s = s:mix(s) end", "`sound_voices`"),
        ("local s = Sound.noise(1) for _ = 1, 99 do s = s:fade_in() end", "`nesting`"),
    ];
    for (call, message) in cases {
        let pack = game(&format!("function Game:on_start() {call} end"))
            .with("content/sounds/text.wav", "not a sound")
            .with("content/sounds/cut.ogg", &OGG[..OGG.len() / 2])
            .with("content/sounds/left.ogg", OGG);
        play(&pack, "--ticks 0").fails(&[message, "mine.lua:2"]);
    }
}
