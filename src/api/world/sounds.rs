//! `Sound`: making sounds, joining them into new ones, and playing them.

use std::rc::Rc;

use mlua::Table;
use strum::VariantNames;

use super::arguments::{is_true, length, optional, receiver, wrong};
use super::game_api::{GameApi, Native};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::MEGABYTE;
use crate::pack::{Asset, name_key};
use crate::sandbox::{Account, Slot, Stack};
use crate::sound::{Recording, Sound, Tone, Wave, hertz_of};

/// A script's sound. It keeps its parts, so that they count against the scripts' memory for as long as it does.
struct HeldSound {
    sound: Sound,
    _parts: Vec<Rc<HeldSound>>,
    _memory: Account,
}

/// Each is given the sounds that it reads, to keep.
type Make = fn(&GameApi, &mut Stack, &mut Vec<Rc<HeldSound>>) -> Result<Sound>;

const MAKERS: [(&str, Make); 13] = [
    ("file", |games, stack, parts| games.sound(stack, 1, parts)),
    ("tone", |_, stack, _| {
        let pitch = [pitch(stack.get(1))?; 2];
        Ok(Sound::tone(Tone { pitch, wave: wave(stack.get(3))? }, length(stack.get(2), "seconds")?))
    }),
    ("sweep", |_, stack, _| {
        let pitch = [pitch(stack.get(1))?, pitch(stack.get(2))?];
        Ok(Sound::tone(Tone { pitch, wave: wave(stack.get(4))? }, length(stack.get(3), "seconds")?))
    }),
    ("noise", |_, stack, _| {
        let pitch = [optional(stack.get(2), pitch)?.unwrap_or(HIGHEST); 2];
        Ok(Sound::tone(Tone { pitch, wave: Wave::Noise }, length(stack.get(1), "seconds")?))
    }),
    ("silence", |_, stack, _| length(stack.get(1), "seconds").map(Sound::silence)),
    ("melody", melody),
    ("sequence", |games, stack, parts| games.all_sounds(stack, parts).map(Sound::sequence)),
    ("mix", |games, stack, parts| games.all_sounds(stack, parts).map(Sound::mix)),
    ("repeated", |games, stack, parts| {
        let times = within(stack.get(2), "times", 0.0..=10_000.0).map(|times| times as usize)?;
        Ok(Sound::sequence(vec![games.sound(stack, 1, parts)?; times]))
    }),
    ("volume", |games, stack, parts| Ok(games.sound(stack, 1, parts)?.shaped([volume(stack.get(2))?; 2]))),
    ("fade_in", |games, stack, parts| Ok(games.sound(stack, 1, parts)?.shaped([0.0, 1.0]))),
    ("fade_out", |games, stack, parts| Ok(games.sound(stack, 1, parts)?.shaped([1.0, 0.0]))),
    ("speed", |games, stack, parts| {
        Ok(games.sound(stack, 1, parts)?.hurried(within(stack.get(2), "factor", 0.01..=100.0)?))
    }),
];

pub(super) const WORLD_METHODS: [(&str, Native); 2] = [
    ("play_sound", |games, stack| {
        let sound = games.sound_to_play(stack)?;
        games.devices.borrow_mut().playlist.play(sound);
        Ok(0)
    }),
    ("play_music", |games, stack| {
        let is_given = receiver(stack, "a world").map(|()| is_true(stack.get(2)))?;
        let music = is_given.then(|| games.sound_to_play(stack)).transpose()?;
        games.devices.borrow_mut().playlist.music = music;
        Ok(0)
    }),
];

/// In hertz, the most that anyone hears.
const HIGHEST: f64 = 20_000.0;

pub(super) fn install(games: &Rc<GameApi>) -> Result<()> {
    let library: Table = games.api.sandbox.lua().create_table()?;
    for (name, make) in MAKERS {
        let function = games.native(move |games, stack| {
            let (mut parts, _memory) = (Vec::new(), stack.sandbox.account());
            let sound = make(games, stack, &mut parts)?;
            sound.check(&stack.sandbox.limits)?;
            // A melody's notes are parts that no script holds.
            let bytes = sound.bytes() * if name == "melody" { 8 } else { 2 };
            stack.sandbox.spend(bytes / 8).and(stack.sandbox.hold(&_memory, bytes))?;
            stack.push_object(Rc::new(HeldSound { sound, _parts: parts, _memory }), &games.sound_metatable);
            Ok(1)
        })?;
        library.raw_set(name, function)?;
    }
    let field: Native = |games, stack| match stack.get(2) {
        Slot::Text(b"seconds") => {
            games.sound(stack, 1, &mut Vec::new()).map(|sound| stack.push_number(sound.seconds())).map(|()| 1)
        }
        _ => Ok(0),
    };
    let fingerprint = |stack: &Stack, at| stack.peek::<HeldSound>(at).map(|held| held.sound.fingerprint());
    let metatable = games.define_type(
        "Sound",
        library,
        &games.sound_metatable,
        field,
        "make a new one, as with `sound:volume(0.5)`",
    )?;
    games.compare_by(&metatable, fingerprint)?;
    games.add_natives(
        &metatable,
        &[("__tostring", |games, stack| {
            stack.push_text(&format!("sound ({} s)", games.sound(stack, 1, &mut Vec::new())?.seconds()));
            Ok(1)
        })],
    )
}

fn within(slot: Slot, name: &str, range: std::ops::RangeInclusive<f64>) -> Result<f64> {
    match slot {
        Slot::Number(value) if range.contains(&value) => Ok(value),
        other => Err(wrong(name, &format!("a number from {} to {}", range.start(), range.end()), other)),
    }
}

fn volume(slot: Slot) -> Result<f64> {
    within(slot, "volume", 0.0..=10.0)
}

fn pitch(slot: Slot) -> Result<f64> {
    match slot {
        Slot::Text(note) if let Some(hertz) = str::from_utf8(note).ok().and_then(hertz_of) => Ok(hertz),
        Slot::Number(hertz) if (0.0..=HIGHEST).contains(&hertz) => Ok(hertz),
        other => Err(wrong("pitch", "a note such as \"C#4\", or from 0 to 20000 hertz", other)),
    }
}

fn wave(slot: Slot) -> Result<Wave> {
    match slot {
        Slot::Nil => Ok(Wave::Sine),
        Slot::Text(name) => {
            let name = String::from_utf8_lossy(name);
            name.parse().map_err(|_| Diagnostic::unknown("wave", &name, Wave::VARIANTS))
        }
        other => Err(wrong("wave", "a name such as \"square\"", other)),
    }
}

/// Each word is one beat: a note, `-` to hold the last, `.` to rest. `|` only marks a bar.
fn melody(_: &GameApi, stack: &mut Stack, _: &mut Vec<Rc<HeldSound>>) -> Result<Sound> {
    const MOST_BYTES: usize = 100_000;
    let (beat, wave) = (length(stack.get(2), "seconds")?, wave(stack.get(3))?);
    let notes = match stack.get(1) {
        Slot::Text(notes) if notes.len() <= MOST_BYTES => String::from_utf8_lossy(notes),
        other => {
            return Err(wrong(
                "notes",
                "a string such as \"C4 E4 G4 -\", of up to 100,000 characters",
                other,
            ));
        }
    };
    let mut played: Vec<(Option<f64>, f64)> = Vec::new();
    for word in notes.split_whitespace().filter(|word| *word != "|") {
        match (word, played.last_mut()) {
            ("-", Some((_, beats))) => *beats += 1.0,
            ("-" | ".", _) => played.push((None, 1.0)),
            _ => played.push((Some(pitch(Slot::Text(word.as_bytes()))?), 1.0)),
        }
    }
    Ok(Sound::sequence(played.into_iter().map(|(hertz, beats)| match hertz {
        Some(hertz) => Sound::tone(Tone { wave, pitch: [hertz; 2] }, beats * beat).shaped([1.0, 0.4]),
        None => Sound::silence(beats * beat),
    })))
}

impl GameApi {
    /// A sound, or the name of a file.
    fn sound(&self, stack: &Stack, position: usize, parts: &mut Vec<Rc<HeldSound>>) -> Result<Sound> {
        match (stack.get(position), stack.object::<HeldSound>(position)) {
            (Slot::Text(name), _) => self.sound_file(&String::from_utf8_lossy(name)),
            (_, Some(held)) => Ok(parts.push_mut(held).sound.clone()),
            (other, None) => Err(wrong("sound", "a Sound or the name of a file", other)),
        }
    }

    /// The arguments, or the items of the only one.
    fn all_sounds(&self, stack: &mut Stack, parts: &mut Vec<Rc<HeldSound>>) -> Result<Vec<Sound>> {
        if (stack.top(), stack.get(1)) != (1, Slot::Table) {
            return (1..=stack.top()).map(|position| self.sound(stack, position, parts)).collect();
        }
        let count = stack.length(1);
        let item = |number| {
            stack.truncate(1);
            stack.push_item(1, number);
            stack.sandbox.spend(8).and_then(|()| self.sound(stack, 2, parts))
        };
        (1..=count).map(item).collect()
    }

    /// The sound after the world, at the volume after that.
    fn sound_to_play(&self, stack: &Stack) -> Result<Sound> {
        receiver(stack, "a world").and(stack.sandbox.refuse_if_pure("playing a sound"))?;
        let sound = self.sound(stack, 2, &mut Vec::new())?;
        Ok(optional(stack.get(3), volume)?.map_or(sound.clone(), |volume| sound.shaped([volume; 2])))
    }

    /// A file is decoded whole when it is first named, so that a damaged one is an error with or without a speaker.
    pub fn sound_file(&self, name: &str) -> Result<Sound> {
        let (key, sandbox) = (name_key(&Asset::Sound.path_of(name)), &self.api.sandbox);
        if let Some(sound) = self.sound_files.borrow().get(&key) {
            return Ok(sound.clone());
        }
        let (limits, own_name) = (sandbox.limits, name.to_owned());
        let bytes = self.api.packs.asset(Asset::Sound, name)?.bytes(&limits)?;
        let room = limits.sound_megabytes.saturating_mul(MEGABYTE).saturating_sub(self.sound_bytes.get());
        let decode = move || Recording::decode(&own_name, bytes, room, &limits);
        let recording = sandbox.load_on_worker(&format!("the sound `{name}`"), decode)?;
        self.sound_bytes.update(|bytes| bytes + recording.bytes());
        Ok(self.sound_files.borrow_mut().entry(key).or_insert(Sound::file(recording)).clone())
    }
}
