--- Raises or lowers a stat of its target by some stages.
---@class StageChange: Skill
---@field affects string
---@field by integer
local StageChange = Skill:extend("stage_change", {
  strength = 0,
  params = { affects = "strength", by = -1 },
  names = { affects = "stat" },
})

function StageChange:apply_changes(_, target)
  local stages = target:attach("stages", { affects = self.affects }) --[[@as Stages?]]
  if stages then
    stages.stage = math.clamp(stages.stage + self.by, -6, 6)
    target:narrate("has its " .. self.affects .. " at stage " .. stages.stage)
  end
end

return StageChange
