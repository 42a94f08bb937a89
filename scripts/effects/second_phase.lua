--- Holds back the moves tagged `second_phase` until its holder is down to a share of its health.
---@class SecondPhase: Effect
---@field threshold number
---@field effect string What its holder gains then, for good.
local SecondPhase = Effect:extend("second_phase", {
  params = { threshold = 0.5, effect = "buff" },
  names = { effect = "effect" },
})

function SecondPhase:before_skill(_, _, event)
  if event.skill:has_tag("second_phase") then
    event:cancel()
  end
end

function SecondPhase:after_taking(me)
  if me:is_alive() and me.hp / me.max_hp <= self.threshold then
    me:narrate("shows its true form")
    self:detach()
    me:attach(self.effect, { turns = 0 })
  end
end

return SecondPhase
