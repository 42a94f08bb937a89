--- On a side, hurts each monster that comes in.
---@class EntryHazard: Effect
---@field damage integer
local EntryHazard = Effect:extend("entry_hazard", { stacking = "ignore", params = { damage = 8 } })

function EntryHazard:on_switch_in(me)
  me:adjust_health(-self.damage)
end

return EntryHazard
