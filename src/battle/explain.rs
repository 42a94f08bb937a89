//! Says what each request did, for `--explain`.

use super::{Answer, Battle, Call, Event, Request, Role, Trigger, Value, Word};
use crate::diagnostic::{Place, Result};
use crate::random::Roll;

impl Battle {
    pub(super) fn answer_and_explain(
        &mut self,
        call: &Call,
        trigger: &mut Trigger,
        request: &Request,
        place: Option<Place>,
    ) -> Result<Word> {
        // A change is told before its consequences, and a roll once it is known.
        if let Some(what) = self.describe_change(call, trigger, *request) {
            self.explain(call, &place, what);
        }
        let answer = self.answer_for_lua(call, trigger, request)?;
        match (*request, answer.answer()) {
            (Request::Roll(roll @ Roll::Chance(_)), Value::Number(hit)) => {
                self.explain(call, &place, format!("{roll} gives {}", hit != 0.0))
            }
            (Request::Roll(roll), Value::Number(result)) => {
                self.explain(call, &place, format!("{roll} gives {result}"))
            }
            _ => {}
        }
        Ok(answer)
    }

    fn explain(&mut self, call: &Call, place: &Option<Place>, what: String) {
        let Some(by) = self.sheet(call.this).map(|sheet| sheet.name.text.clone()) else { return };
        let place = place.as_ref().map(Place::to_string).unwrap_or_default();
        self.record(|_| Event::Explanation {
            by,
            hook: call.hook.into(),
            what: what.into(),
            place: place.into(),
        });
    }

    fn describe_change(&self, call: &Call, trigger: &Trigger, request: Request) -> Option<String> {
        let name = |role: Role| {
            let entity = self.entity(call, role).ok()?;
            Some(
                self.sheet(entity).map_or_else(|| self.describe(entity), |sheet| sheet.name.text.to_string()),
            )
        };
        let show = |value: Answer| match value {
            Value::Bool(value) => Some(value.to_string()),
            Value::Number(value) => Some(value.to_string()),
            Value::Text(text) => Some(format!("{:?}", self.host.text(text))),
            Value::Entity(role) => name(role),
            Value::Table(_) => Some("a table".to_owned()),
            Value::Nil | Value::Missing => Some("nil".to_owned()),
        };
        Some(match request {
            Request::AdjustHealth(_, 0) => return None,
            Request::SetState(index, value)
                if self.value_of(call, value).ok()
                    == self.state(call.this).get(usize::from(index)).copied() =>
            {
                return None;
            }
            Request::AdjustHealth(monster, amount) => {
                format!("adjusts the health of {} by {amount}", name(monster)?)
            }
            Request::Delay(monster, time) => format!("delays {} by {time}", name(monster)?),
            Request::Write(Role::EVENT, _, value) if call.hook == super::Hook::Stat => {
                format!("makes the {} of {} {}", self.host.text(trigger.word?), name(Role::ME)?, show(value)?)
            }
            Request::Write(role, property, value) => {
                format!("sets {}.{property} to {}", name(role)?, show(value)?)
            }
            Request::SetState(index, value) => format!(
                "sets self.{} to {}",
                self.script(call.this)?.state.get(usize::from(index))?.0.text,
                show(value)?
            ),
            Request::SetNamed(role, key, value) => {
                format!("sets {}.{} to {}", name(role)?, self.host.text(key), show(value)?)
            }
            Request::Attach(holder, effect) => {
                format!("attaches {} to {}", self.host.effect(effect).sheet.name.text, name(holder)?)
            }
            Request::Detach(effect) => format!("detaches {}", name(effect)?),
            Request::Cancel => "cancels the event".to_owned(),
            Request::Use { skill, foe, .. } => format!("applies {} to {}", name(skill)?, name(foe)?),
            Request::Cast { me, .. } => format!("makes {} cast a skill", name(me)?),
            Request::DetachAll(holder, effect) => {
                format!("detaches any {} from {}", self.host.text(effect), name(holder)?)
            }
            Request::Refresh(skill, _) => format!("refreshes {}", name(skill)?),
            Request::TakeTurn(monster) => format!("takes a turn from {}", name(monster)?),
            Request::Switch(side, _) => format!("makes {} switch", name(side)?),
            _ => return None,
        })
    }
}
