--- Hurts the foe, and takes uses from its last move.
---@class Sabotage: Skill
---@field uses integer
local Sabotage = Skill:extend("sabotage", { params = { uses = 2 } })

function Sabotage:apply_changes(_, foe)
  foe:adjust_health(-self.strength)
  local last = foe.last_skill
  if last and last.usage_left > 0 then
    last.usage_left = math.max(0, last.usage_left - self.uses)
    foe:narrate("has " .. last.name .. " cut to " .. last.usage_left)
  end
end

return Sabotage
