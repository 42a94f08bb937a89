//! Says what each request did, for `--explain`.

use super::{Action, Call};
use crate::battle::rules::HookEvent;
use crate::battle::{Battle, Entity, Event, Hook, Value, Word};
use crate::diagnostic::{Place, Result};
use crate::random::Roll;

impl Battle {
    #[inline(never)]
    pub(super) fn answer_and_explain(
        &mut self,
        call: &Call,
        event: &mut HookEvent,
        (action, arguments): (&Action, &[Word]),
        place: Option<Place>,
    ) -> Result<Word> {
        // A change is told before its consequences, and a roll once it is known.
        if let Some(what) = self.describe_change(call, event, action, arguments) {
            self.explain(call, &place, what);
        }
        let answer = self.answer(call, event, action, arguments)?;
        let roll = match (action, arguments) {
            (Action::Fraction, _) => Roll::Fraction,
            (Action::Between, [low, high]) => Roll::between(low.float(), high.float())?,
            (Action::Chance, [odds]) => Roll::chance(odds.float())?,
            _ => return Ok(answer),
        };
        self.explain(call, &place, format!("{roll} gives {}", self.show(answer).unwrap_or_default()));
        Ok(answer)
    }

    fn explain(&mut self, call: &Call, place: &Option<Place>, what: String) {
        let Some(hook) = call.hook else { return };
        let (by, place) =
            (self.position.name(call.this), place.as_ref().map(Place::to_string).unwrap_or_default());
        self.record(|_| Event::Explanation { by, hook: hook.into(), what: what.into(), place: place.into() });
    }

    fn show(&self, word: Word) -> Option<String> {
        Some(match word.value() {
            Value::Bool(value) => value.to_string(),
            Value::Number(value) => (value + 0.0).to_string(),
            Value::Text(text) => format!("{:?}", self.host.text(text)),
            Value::Entity(_) => match self.entity(word).ok()? {
                Entity::Monster(id) => self.monster_status(id).title().to_owned(),
                entity => self.describe_by_name(entity),
            },
            Value::Table(_) | Value::Object(_) => "a table".to_owned(),
            Value::Nil | Value::Missing => "nil".to_owned(),
        })
    }

    fn describe_by_name(&self, entity: Entity) -> String {
        self.position.sheet(entity).map_or_else(|| self.describe(entity), |sheet| sheet.name.text.to_string())
    }

    fn describe_change(
        &self,
        call: &Call,
        event: &HookEvent,
        action: &Action,
        arguments: &[Word],
    ) -> Option<String> {
        let shown = |index: usize| self.show(*arguments.get(index)?);
        let subject = shown(0)?;
        Some(match action {
            Action::AdjustHealth if self.health_amount(arguments[1]).ok()? == 0 => return None,
            Action::SetState(index)
                if self.position.state_of(call.this, usize::from(*index)) == arguments[1] =>
            {
                return None;
            }
            Action::AdjustHealth => format!("adjusts the health of {subject} by {}", shown(1)?),
            Action::Revive => format!("revives {subject} with {}", shown(1)?),
            Action::Delay => format!("delays {subject} by {}", shown(1)?),
            Action::Write(_) if call.hook == Some(Hook::Stat) => {
                format!(
                    "makes the {} of {} {}",
                    self.host.text(event.stat?),
                    self.show(call.me.into())?,
                    shown(1)?
                )
            }
            Action::Write(property) => format!("sets {subject}.{property} to {}", shown(1)?),
            Action::SetState(index) => {
                format!(
                    "sets self.{} to {}",
                    self.position.script(call.this)?.state.get(usize::from(*index))?.0.text,
                    shown(1)?
                )
            }
            Action::SetNamed(key) => format!("sets {subject}.{} to {}", self.host.text(*key), shown(1)?),
            Action::Attach(effect) => format!("attaches {} to {subject}", effect.sheet.name.text),
            Action::Detach => format!("detaches {subject}"),
            Action::DetachAll(effect) => format!("detaches any {} from {subject}", self.host.text(*effect)),
            Action::Cancel => "cancels the event".to_owned(),
            Action::UseSkill(_) | Action::ApplyChanges(_) => format!("applies {subject} to {}", shown(2)?),
            Action::Cast(None) if arguments[1] == Word::NIL => return None,
            Action::Cast(_) => format!("makes {subject} cast a skill"),
            Action::Refresh(_) => format!("refreshes {subject}"),
            Action::TakeTurn => format!("takes a turn from {subject}"),
            Action::Switch => format!("makes {subject} switch"),
            Action::Summon(monster) => format!("summons {} to {subject}", monster.sheet.name.text),
            _ => return None,
        })
    }
}
