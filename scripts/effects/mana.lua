--- A pool that pays each skill's `mana_cost`, and refills a little every turn.
---@class Mana: Effect
---@field capacity number
---@field per_turn number
---@field spent number
local Mana = Effect:extend("mana", { params = { capacity = 10, per_turn = 1 }, state = { spent = 0 } })

function Mana:before_skill(_, _, event)
  if math.snap(self.capacity - self.spent - event.skill.mana_cost) < 0 then
    event:cancel()
  end
end

function Mana:after_skill(_, _, event)
  self.spent = self.spent + event.skill.mana_cost
end

function Mana:after_turn()
  self.spent = math.max(0, self.spent - self.per_turn)
end

return Mana
