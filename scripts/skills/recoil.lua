--- Hurts the foe, and its user by a share of the damage that it really did.
---@class Recoil: Skill
---@field share number
local Recoil = Skill:extend("recoil", { params = { share = 0.25 } })

function Recoil:apply_changes(me, foe)
  local damage = -foe:adjust_health(-self.strength)
  me:adjust_health(-math.ceil(math.snap(damage * self.share)))
end

return Recoil
