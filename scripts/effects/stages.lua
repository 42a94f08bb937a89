--- Holds the stage of one stat: 2 makes it twice as good, and -2 half. A switch ends it.
---@class Stages: Effect
---@field affects string
---@field stage integer
local Stages = Effect:extend("stages", {
  stacking = "ignore", -- so that attaching it again returns the one that is there
  params = { affects = "strength" },
  names = { affects = "stat" },
  state = { stage = 0 },
})

function Stages:stat(_, _, event)
  if event.stat == self.affects then
    local stage = event.stat == "speed_score" and -self.stage or self.stage -- smaller is faster
    event.value = event.value * math.max(2, 2 + stage) / math.max(2, 2 - stage)
  end
end

function Stages:on_switch_out()
  self:detach()
end

return Stages
