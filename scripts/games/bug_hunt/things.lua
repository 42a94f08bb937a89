--- What scrolls by in Bug Hunt: good things, bad things and pick-ups.
local sounds = require("games/sounds")

---@class Drifter: GameObject
local Drifter = GameObject:extend("drifter", { width = 32, height = 32 })

---@param world BugHunt
function Drifter:update(world)
  self.x = self.x - world.scroll_speed
  self.rotation = math.sin(self.x / 30) * 12
  if self:right_x() < 0 then
    self:leave(world)
  end
end

--- Comes round again from the right, so that their number stays the same.
---@param world BugHunt
function Drifter:leave(world)
  self.x, self.y = world.width + math.random(20, 240), world:random_y()
end

---@param world BugHunt
function Drifter:meet(world)
  world:award(self)
  self:leave(world)
end

local Coin = Drifter:extend("coin", { image = "coin.svg", state = { kind = "coin" } })
local Error =
  Drifter:extend("error", { image = "error.svg", width = 36, height = 36, state = { kind = "error" } })

--- A pick-up passes only once.
---@class PickUp: Drifter
local PickUp = Drifter:extend("pick_up")

function PickUp:leave(world)
  world:remove(self)
end

---@class Heart: PickUp
local Heart = PickUp:extend("heart", { image = "heart.svg" })

function Heart:meet(world)
  world.lives = world.lives + 1
  world:play_sound(sounds.heal)
  world:pop_up(self, "1 up", "#ff8fa3")
  self:leave(world)
end

---@class Coffee: PickUp
local Coffee = PickUp:extend("coffee", { image = "coffee.svg", width = 36, height = 36 })

function Coffee:meet(world)
  world.duck.coffee = world.coffee_ticks
  world:play_sound(sounds.heal)
  world:pop_up(self, "Triple!", "#ffe2b8")
  self:leave(world)
end

--- Words and a ring of sparks, which rise and fade.
---@class PopUp: GameObject
---@field words string
---@field color string
---@field age number From 0 to 1.
local PopUp = GameObject:extend("pop_up", { width = 0, height = 0, state = { age = 0 } })

function PopUp:update(world)
  self.age = self.age + 1 / 36
  if self.age >= 1 then
    world:remove(self)
  end
end

function PopUp:draw(canvas)
  local reach, opacity = 12 + 34 * math.sqrt(self.age), 1 - self.age ^ 2
  for spark = 1, 8 do
    local x, y =
      self.x + math.cos(spark * math.pi / 4) * reach, self.y + math.sin(spark * math.pi / 4) * reach
    canvas:circle(x, y, 4 * (1 - self.age), self.color)
  end
  canvas:text(
    self.words,
    self.x,
    self.y - 24 * self.age,
    { size = 20, bold = true, color = self.color, opacity = opacity }
  )
end

return { Coin = Coin, Error = Error, Heart = Heart, Coffee = Coffee, PopUp = PopUp }
