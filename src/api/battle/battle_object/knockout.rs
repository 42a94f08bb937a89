//! `Battle.knockout`: a contest's last rounds, for a game to show.

use std::rc::Rc;

use mlua::Table;

use super::BattleObject;
use crate::api::Api;
use crate::api::battle::held::HeldBattle;
use crate::battle::Battle;
use crate::diagnostic::Result;

/// A match-up of the knockout. The one who goes on is the first of each pair.
#[derive(Clone)]
pub(crate) struct Bout {
    pub names: [String; 2],
    pub champions: [String; 2],
    pub win_rate: f64,
    /// A battle that has yet to start, and the seed with which the first wins it. None, if it has won only by forfeit.
    pub battle: Option<(Battle, u64)>,
}

impl Api {
    pub(super) fn knockout_table(self: &Rc<Self>) -> Result<Table> {
        let rounds = self.sandbox.lua().create_table()?;
        for round in self.knockout.borrow().iter() {
            let bouts = round.iter().map(|bout| self.bout_table(bout.clone()));
            rounds.raw_push(bouts.collect::<Result<Vec<_>>>()?)?;
        }
        Ok(rounds)
    }

    fn bout_table(self: &Rc<Self>, Bout { names, champions, win_rate, battle }: Bout) -> Result<Table> {
        let table = self.sandbox.lua().create_table_from([("names", names), ("champions", champions)])?;
        table.raw_set("win_rate", win_rate)?;
        if let Some((battle, seed)) = battle {
            let start = move |api: &Rc<Api>, ()| {
                api.sandbox.refuse_if_pure("the functions of `Battle`")?;
                let held = HeldBattle::new(api, battle.clone(), false);
                held.change(api, |battle| battle.start(seed))?;
                Ok(BattleObject { api: api.clone(), held })
            };
            table.raw_set("battle", self.function(start)?)?;
        }
        Ok(table)
    }
}
