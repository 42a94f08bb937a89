--- The basket that the player moves along the ground.
---@class Basket: GameObject
---@field step number Pixels for each key.
---@field room number The width of the ground.
local Basket = GameObject:extend("basket", {
  image = "basket.svg",
  y = 358,
  width = 72,
  height = 44,
  params = { step = 12, room = 400 },
})

local WAYS = { left = -1, right = 1 }

--- A basket further left or right, as far as there is room. For any other key, this basket.
---@param key string
---@return Basket
function Basket:move_on_key(key)
  if not WAYS[key] then
    return self
  end
  local x = self.x + WAYS[key] * self.step
  return self:with({ x = math.max(self.width / 2, math.min(x, self.room - self.width / 2)) })
end

return Basket
