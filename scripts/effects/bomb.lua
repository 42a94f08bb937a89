--- Goes off after the last of its turns, unless it is removed first.
---@class Bomb: Effect
---@field damage integer
local Bomb = Effect:extend("bomb", {
  turns = 3,
  stacking = "stack",
  tags = { "ailment" },
  params = { damage = 20 },
})

function Bomb:after_turn(me, foe)
  if self.turns == 1 and foe.side:is_alive() then
    me:adjust_health(-self.damage)
  end
end

return Bomb
