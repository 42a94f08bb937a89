--- Multiplies a skill's damage by what a chart says of its element against its target's.
---@class Elemental: Rules
---@field chart string The name of a `[data]` table.
local Elemental = Rules:extend("elemental", {
  params = { chart = "element_chart" },
  names = { chart = "data by element" },
})

function Elemental:before_dealing(me, _, event)
  -- A skill with no element of its own has its user's.
  local element = event.skill.element ~= "none" and event.skill.element or me.element
  local row = data[self.chart][element] or {}
  event.amount = event.amount * (row[event.target.element] or 1)
end

return Elemental
