--- The figure that the player steers across Quest's map.
local steering = require("games/steering")

local FRAMES = Image.sheet("quest/walker.png", 16, 16)

--- Its box is only its feet, so that it fits through a gap of one tile.
---@class Walker: GameObject
local Walker = GameObject:extend("quest_walker", {
  width = 10,
  height = 8,
  state = { frame = 1, stride = 0, touched = {} },
})

---@param world Quest
function Walker:update(world)
  local dx, dy = steering(world)
  if dx ~= 0 or dy ~= 0 then
    local pace = world.speed / math.sqrt(dx * dx + dy * dy)
    self:slide(world.map, dx * pace, dy * pace)
    self.frame, self.flip_x = dx ~= 0 and 5 or dy < 0 and 3 or 1, dx < 0
    self.stride = math.floor(world.tick / 8) % 2
  end
  local before = self.touched
  self.touched = world:touching(self)
  for _, place in ipairs(self.touched) do
    place:meet(world, not table.find(before, place))
  end
end

--- Backs out of an object's reach.
---@param other GameObject
---@param map TileMap
function Walker:step_back(other, map)
  local share = 14 / math.max(self:distance_to(other), 1)
  self:slide(map, (self.x - other.x) * share, (self.y - other.y) * share)
end

function Walker:draw(canvas)
  canvas:image(FRAMES[self.frame + self.stride], self.x, self.y - 4, { flip_x = self.flip_x })
end

return Walker
