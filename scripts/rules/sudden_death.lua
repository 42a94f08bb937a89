--- From a given turn nobody heals and every turn hurts. A draw goes to the healthier side.
---@class SuddenDeath: Rules
---@field from_turn integer
---@field damage integer
local SuddenDeath = Rules:extend("sudden_death", { params = { from_turn = 20, damage = 5 } })

function SuddenDeath:before_healing(_, _, event)
  if self.field.turn >= self.from_turn then
    event:cancel()
  end
end

function SuddenDeath:after_turn(me, foe)
  if self.field.turn >= self.from_turn and foe.side:is_alive() then
    me:adjust_health(-self.damage)
  end
end

function SuddenDeath:judge(one, two, reason)
  if reason then
    local lead = one.hp / one.max_hp - two.hp / two.max_hp
    return lead > 0 and one or lead < 0 and two or nil
  end
end

return SuddenDeath
