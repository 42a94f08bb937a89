--- Hits several times, and each hit sets off effects of its own.
---@class MultiHit: Skill
---@field min_hits integer
---@field max_hits integer
local MultiHit = Skill:extend("multi_hit", { params = { min_hits = 2, max_hits = 5 } })

function MultiHit:apply_changes(me, foe)
  local hits, landed = math.random(self.min_hits, self.max_hits), 0
  while landed < hits and me:is_alive() and foe:is_alive() do
    foe:adjust_health(-self.strength)
    landed = landed + 1
  end
  me:narrate(landed == 1 and "hits once" or "hits " .. landed .. " times")
end

return MultiHit
