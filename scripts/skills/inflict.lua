--- Hurts the foe by its strength, and attaches any effect to the foe, its user, a side or the field.
---@class Inflict: Skill
---@field effect string
---@field with table Keys for the effect, such as `turns`.
---@field target "foe"|"me"|"foe_side"|"my_side"|"field"
---@field odds number
local Inflict = Skill:extend("inflict", {
  strength = 0,
  params = { effect = "poisoned", with = {}, target = "foe", odds = 1 },
  names = {
    effect = "effect",
    with = "keys of effect",
    target = { "foe", "me", "foe_side", "my_side", "field" },
  },
})

function Inflict:apply_changes(me, foe)
  local holders = { foe = foe, me = me, foe_side = foe.side, my_side = me.side, field = me.field }
  local holder = holders[self.target]
  foe:adjust_health(-self.strength)
  if foe:is_alive() or holder ~= foe then
    if self.odds >= 1 or random.chance(self.odds) then
      holder:attach(self.effect, self.with)
    end
  end
end

return Inflict
