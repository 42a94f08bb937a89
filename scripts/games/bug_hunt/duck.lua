--- The player of Bug Hunt, and the bubbles that it blows.
local Bug = require("games/bug_hunt/bugs").Bug
local sounds = require("games/sounds")
local steering = require("games/steering")

---@class Bubble: GameObject
---@field dx number
---@field dy number
local Bubble = GameObject:extend("bubble", { image = "bubble.svg", width = 18, height = 18 })

---@param world BugHunt
function Bubble:update(world)
  self.x, self.y = self.x + self.dx, self.y + self.dy
  local bug = world:touching(self, Bug)[1]
  if bug then
    world:award(bug)
    world:remove(bug)
  end
  if bug or not world:shows(self) then
    world:remove(self)
  end
end

---@class Duck: GameObject
---@field reload integer Ticks until the next bubble.
---@field breath number The bubbles that it can blow. Swimming brings them back far sooner than resting.
---@field coffee integer Ticks of triple bubbles.
---@field safe integer Ticks in which it cannot be hurt again.
local Duck = GameObject:extend("duck", {
  image = "duck.svg",
  width = 48,
  height = 44,
  state = { reload = 0, breath = 0, coffee = 0, safe = 0 },
})

---@param world BugHunt
function Duck:update(world)
  local dx, dy = steering(world)
  local x, y = self.x, self.y
  self.x, self.y = x + dx * world.duck_speed, y + dy * world.duck_speed
  self:keep_inside(world)
  local pace = (self.x ~= x or self.y ~= y) and "swimming" or "resting"
  self.breath = math.min(self.breath + 1 / world.breath_ticks[pace], world.breath)

  self.reload, self.coffee, self.safe = self.reload - 1, self.coffee - 1, self.safe - 1
  self.rotation = dy * 12 + math.sin(world.tick / 9) * 4
  self.opacity = self.safe > 0 and self.safe % 12 < 6 and 0.35 or 1
  if world:is_mouse_down() and self.reload <= 0 and self.breath >= 1 then
    self:blow(world, world:mouse_position())
  end
  for _, thing in ipairs(world:touching(self)) do
    if thing.meet then
      thing:meet(world)
    end
  end
end

--- Blows bubbles towards a point.
---@param world BugHunt
---@param x number
---@param y number
function Duck:blow(world, x, y)
  local aim, speed = math.atan(y - self.y, x - self.x), world.bubble_speed
  for _, turn in ipairs(self.coffee > 0 and { -0.2, 0, 0.2 } or { 0 }) do
    local dx, dy = math.cos(aim + turn) * speed, math.sin(aim + turn) * speed
    world:add(Bubble.new({ x = self.x, y = self.y, dx = dx, dy = dy }))
  end
  self.reload, self.breath = world.reload_ticks, self.breath - 1
  world:play_sound(sounds.pop, 0.6)
end

return Duck
