--- Tries each usable move on each of its targets, and picks what leaves it furthest ahead in health.
---@class Greedy: Strategy
local Greedy = Strategy:extend("greedy")
local targets_of = require("strategies/targets_of")
local usable_moves = require("strategies/usable_moves")

function Greedy:choose(me, foe)
  local function judge()
    return me.side.hp - foe.side.hp
  end

  local best, best_target, best_lead = nil, nil, -math.huge
  for _, move in ipairs(usable_moves(me)) do
    local targets = targets_of(move)
    for index = 1, targets and #targets or 1 do
      local target = targets and targets[index]
      local lead = me:try(move, judge, target and { target = target })
      if lead > best_lead then
        best, best_target, best_lead = move, target, lead
      end
    end
  end
  return best, best_target
end

return Greedy
