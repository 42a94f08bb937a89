--- Tries each usable move, and picks the one that leaves it furthest ahead in health.
---@class Greedy: Strategy
local Greedy = Strategy:extend("greedy")
local usable_moves = require("strategies/usable_moves")

function Greedy:choose(me, foe)
  local best, best_lead = nil, -math.huge
  for _, move in ipairs(usable_moves(me)) do
    local lead = me:try(move, function()
      return me.side.hp - foe.side.hp
    end)
    if lead > best_lead then
      best, best_lead = move, lead
    end
  end
  return best
end

return Greedy
