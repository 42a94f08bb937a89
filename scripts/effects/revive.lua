--- Brings its holder back once, with a share of its health.
---@class Revive: Effect
---@field share number
local Revive = Effect:extend("revive", { params = { share = 0.25 } })

function Revive:on_faint(me)
  if not me:is_alive() then -- another revive may have come first
    me:adjust_health(math.ceil(math.snap(me.max_hp * self.share)))
    self:detach()
  end
end

return Revive
