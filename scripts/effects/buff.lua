--- Multiplies a stat. `debuff`, `haste` and `slow` are this with other numbers.
---@class Buff: Effect
---@field affects string `strength`, `speed_score` or a declared stat.
---@field multiplier number
local Buff = Effect:extend("buff", {
  turns = 3,
  params = { affects = "strength", multiplier = 1.5 },
  names = { affects = "stat" },
})

function Buff:stat(_, _, event)
  if event.stat == self.affects then
    event.value = event.value * self.multiplier
  end
end

return Buff
