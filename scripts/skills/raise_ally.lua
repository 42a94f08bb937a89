--- Raises an ally that has fallen, with a share of its health.
---@class RaiseAlly: Skill
---@field share number
local RaiseAlly = Skill:extend("raise_ally", { aim = "fallen_ally", strength = 0, params = { share = 0.5 } })

function RaiseAlly:apply_changes(_, ally)
  ally:revive(math.max(1, math.ceil(math.snap(ally.max_hp * self.share))))
end

return RaiseAlly
