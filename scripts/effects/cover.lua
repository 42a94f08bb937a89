--- Its holder takes the skills that are aimed at a weaker ally who is down to a share of its health.
---@class Cover: Effect
---@field threshold number
local Cover = Effect:extend("cover", { params = { threshold = 0.3 } })

function Cover:before_targeting(me, _, event)
  local ally = event.target --[[@as CodeMonster]]
  if ally.hp / ally.max_hp <= self.threshold and ally.hp < me.hp then
    me:narrate("steps in")
    event.target = me
  end
end

return Cover
