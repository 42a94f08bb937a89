--- The enemies of Bug Hunt: one bounces, one chases and one flees.

---@class Bug: GameObject
---@field speed number
---@field dx number
---@field dy number
local Bug =
  GameObject:extend("bug", { width = 40, height = 40, params = { speed = 2 }, state = { dx = -1, dy = 0 } })

--- Sets `dx` and `dy`, the way that it heads.
---@type fun(self: Bug, world: BugHunt)
Bug.steer = function() end

---@param world BugHunt
function Bug:update(world)
  self:steer(world)
  self.x, self.y = self.x + self.dx * self.speed, self.y + self.dy * self.speed
  self.rotation = math.deg(math.atan(self.dy, self.dx)) + math.sin(world.tick / 2) * 5
end

---@param world BugHunt
function Bug:meet(world)
  world:hurt()
  world:remove(self)
end

--- Turns a little towards an object; away from it, if `share` is negative.
---@param other GameObject
---@param share number
function Bug:veer(other, share)
  local distance = math.max(self:distance_to(other), 1)
  local dx = self.dx + (other.x - self.x) / distance * share
  local dy = self.dy + (other.y - self.y) / distance * share
  local length = math.max(math.sqrt(dx * dx + dy * dy), 0.01)
  self.dx, self.dy = dx / length, dy / length
end

---@class Beetle: Bug
local Beetle =
  Bug:extend("beetle", { image = "beetle.svg", speed = 3, state = { kind = "beetle", dx = -0.8, dy = 0.6 } })

function Beetle:steer(world)
  if self:left_x() < 0 or self:right_x() > world.width then
    self.dx = math.abs(self.dx) * (self:left_x() < 0 and 1 or -1)
  end
  if self:top_y() < 0 or self:bottom_y() > world.height then
    self.dy = math.abs(self.dy) * (self:top_y() < 0 and 1 or -1)
  end
end

---@class Wasp: Bug
local Wasp = Bug:extend("wasp", { image = "wasp.svg", speed = 2.6, state = { kind = "wasp" } })

function Wasp:steer(world)
  self:veer(world.duck, 0.06)
end

---@class Moth: Bug
local Moth = Bug:extend("moth", { image = "moth.svg", speed = 3.2, state = { kind = "moth" } })

function Moth:steer(world)
  if self:distance_to(world.duck) < 220 then
    self:veer(world.duck, -0.14)
  end
  if self.x < world.width - 60 and not world:shows(self) or self.x > world.width + 80 then
    world:remove(self)
  end
end

--- A moth is harmless, and worth catching.
function Moth:meet(world)
  world:award(self)
  world:remove(self)
end

return { Bug = Bug, Beetle = Beetle, Wasp = Wasp, Moth = Moth }
