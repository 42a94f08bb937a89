//! Battles for other programs: the methods of `serve`. It does no I/O.

mod history;
mod open_battle;
mod rpc;
mod view;

use std::rc::Rc;
use std::sync::Arc;

use history::PastChoice;
use open_battle::OpenBattle;
use rpc::{Code, Error, Params, Reply, bad_params};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use crate::battle::Side;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::engine::{Engine, Options};
use crate::limits::exceeded;
use crate::pack::Packs;
use crate::random::fresh_seed;
use crate::report::compact_json;

type Method = fn(&mut Server, Params) -> Reply;

/// Each with its params, in the order that a list gives them in.
const METHODS: &[(&str, &[&str], Method)] = &[
    ("list", &[], Server::list),
    ("start", &["one", "two", "rules", "strategy", "seed", "players", "history", "events"], Server::start),
    ("choose", &["battle", "choice"], Server::choose),
    ("hint", &["battle"], Server::hint),
    ("close", &["battle"], Server::close),
];

pub(crate) struct Server {
    /// The one that new battles get.
    engine: Rc<Engine>,
    options: Options,
    /// A battle that a fault has ended is that fault, until it is closed.
    battles: FxHashMap<u64, Result<Box<OpenBattle>, Error>>,
    started: u64,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Names {
    One(String),
    Several(Vec<String>),
}

impl Server {
    pub fn new(packs: Arc<Packs>, options: Options) -> Result<Self, Diagnostics> {
        let engine = Rc::new(Engine::new(packs, options.clone())?);
        Ok(Self { engine, options, battles: FxHashMap::default(), started: 0 })
    }

    /// In bytes.
    pub fn longest_line(&self) -> usize {
        self.engine.packs().limits.line_kilobytes.saturating_mul(1024)
    }

    /// Gives `write` the line that answers this one, if any does.
    pub fn answer(&mut self, line: &[u8], write: &mut impl FnMut(&str)) {
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        if line.len() > self.longest_line() {
            let fault = exceeded("this line is too long", "line_kilobytes", self.longest_line() / 1024);
            rpc::refuse(Error(Code::BadRequest, fault), write);
        } else if !text.is_empty() {
            rpc::answer(text, |method, params| self.call(method, params), write);
        }
    }

    fn call(&mut self, name: &str, params: Value) -> Reply {
        let unknown = || Diagnostic::unknown("method", name, METHODS.iter().map(|method| method.0));
        let found = METHODS.iter().find(|method| method.0 == name);
        let (_, names, method) = found.ok_or_else(|| Error(Code::UnknownMethod, unknown()))?;
        method(self, Params::read(params, names)?)
    }

    fn list(&mut self, _: Params) -> Reply {
        Ok(compact_json(&self.engine.catalogue()))
    }

    fn start(&mut self, mut params: Params) -> Reply {
        let [one, two] =
            ["one", "two"].map(|name| params.needed::<String>(name, "the name of a monster or a team"));
        let [rules, strategies] = ["rules", "strategy"].map(|name| {
            params.optional(name, "a name or a list of names").map(|names| match names {
                Some(Names::One(name)) => vec![name],
                Some(Names::Several(names)) => names,
                None => Vec::new(),
            })
        });
        let seed = params.optional("seed", "a whole number of 0 or more")?.unwrap_or_else(fresh_seed);
        let players = read_players(&mut params)?;
        let history: Option<Vec<PastChoice>> =
            params.optional("history", "the `history` of a view, or a list of choices")?;
        let keeps_events = params.optional("events", "true or false")?.unwrap_or(true);

        let engine = self.engine_with_room()?;
        let (one, two) = (engine.team(&one?).map_err(bad_params)?, engine.team(&two?).map_err(bad_params)?);
        let terms = engine.terms(&rules?, &strategies?).map_err(bad_params)?;
        let make = if keeps_events { Engine::recorded_match_up } else { Engine::match_up };
        let mut battle = make(&engine, &one, &two, &terms);
        battle.start(seed)?;
        let mut open = Box::new(OpenBattle::new(engine, battle, players)?);
        open.resume(&history.unwrap_or_default())?;
        self.started += 1;
        let view = open.view(self.started);
        self.battles.insert(self.started, Ok(open));
        Ok(view)
    }

    /// An engine never forgets, so a crowded one is left to the battles that it has.
    fn engine_with_room(&mut self) -> Result<Rc<Engine>, Error> {
        let most = self.engine.packs().limits.open_battles;
        if self.battles.len() >= most {
            let fault = exceeded("too many battles are open", "open_battles", most);
            return Err(Error(Code::TooManyBattles, fault.hint("`close` those that are over")));
        }
        if self.engine.is_crowded() {
            self.engine = Rc::new(Engine::new(self.engine.packs().clone(), self.options.clone())?);
        }
        Ok(self.engine.clone())
    }

    fn choose(&mut self, mut params: Params) -> Reply {
        let id = read_id(&mut params)?;
        let index = params.needed("choice", "an index into `decision.choices`, from 0")?;
        let slot = self.battles.get_mut(&id).ok_or_else(|| not_open(id))?;
        let open = slot.as_mut().map_err(|error| error.clone())?;
        open.check_choice(index).map_err(bad_params)?;
        let reply = open.choose(index).map(|_| open.view(id)).map_err(Error::from);
        reply.inspect_err(|error| *slot = Err(error.clone()))
    }

    fn hint(&mut self, mut params: Params) -> Reply {
        let id = read_id(&mut params)?;
        let open = self.battles.get(&id).ok_or_else(|| not_open(id))?.as_ref().map_err(Error::clone)?;
        open.check_choice(0).map_err(bad_params)?;
        Ok(serde_json::json!({ "odds": open.hint()? }).to_string())
    }

    fn close(&mut self, mut params: Params) -> Reply {
        let id = read_id(&mut params)?;
        self.battles.remove(&id).map(|_| "null".to_owned()).ok_or_else(|| not_open(id))
    }
}

/// Whether the client plays each side.
fn read_players(params: &mut Params) -> Result<[bool; 2], Error> {
    const WHAT: &str = "a list of sides: [1], [2], [1, 2] or []";
    let players: Vec<u8> = params.optional("players", WHAT)?.unwrap_or_else(|| vec![1]);
    if players.iter().any(|side| !matches!(side, 1 | 2)) {
        return Err(bad_params(Diagnostic::new(format!("`players` must be {WHAT}"))));
    }
    Ok(Side::BOTH.map(|side| players.contains(&(side as u8 + 1))))
}

fn read_id(params: &mut Params) -> Result<u64, Error> {
    params.needed("battle", "the number that a view has as `battle`")
}

fn not_open(id: u64) -> Error {
    bad_params(Diagnostic::new(format!("battle {id} is not open")))
}
