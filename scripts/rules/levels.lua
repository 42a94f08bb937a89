--- Makes stats grow with a monster's `level`. Its sheet has them as at level 1.
---@class Levels: Rules
---@field stats string[]
---@field growth number The share of a stat that each level adds.
local Levels = Rules:extend("levels", {
  params = { stats = { "max_hp", "strength" }, growth = 0.1 },
  names = { stats = "stat" },
})

function Levels:stat(me, _, event)
  if table.find(self.stats, event.stat) then
    local factor = 1 + self.growth * (me.level - 1)
    event.value = event.stat == "speed_score" and event.value / factor or event.value * factor
  end
end

return Levels
