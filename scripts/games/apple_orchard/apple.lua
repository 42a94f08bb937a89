--- An apple that falls from the tree. No method changes it: each returns another.
---@class Apple: GameObject
---@field speed number Pixels a tick.
local Apple =
  GameObject:extend("apple", { image = "apple.svg", width = 30, height = 32, params = { speed = 8 } })

local GROUND = 380
local TREE = { left = 60, right = 340, y = 90 }

---@return Apple
function Apple:move_down()
  return self:with({ y = self.y + self.speed })
end

function Apple:on_the_ground()
  return self:bottom_y() >= GROUND
end

--- An apple like this one, somewhere up in the tree.
---@return Apple
function Apple:regrow()
  return self:with({ x = math.random(TREE.left, TREE.right - 1), y = TREE.y })
end

--- The apple as it will be on the next tick.
---@return Apple
function Apple:fall()
  return self:on_the_ground() and self:regrow() or self:move_down()
end

return Apple
