--- Draws to its holder each skill that a foe aims at one of its side.
---@class Taunt: Effect
local Taunt = Effect:extend("taunt", { turns = 2 })

function Taunt:before_targeting(me, _, event)
  event.target = me
end

return Taunt
