--- Catch ten apples in a basket. It is written in the functional style: each hook returns a new world.
local Apple = require("games/apple_orchard/apple")
local Basket = require("games/apple_orchard/basket")
local sounds = require("games/sounds")

---@class AppleGame: World
---@field goal integer
---@field fall_speed number
---@field basket_step number
---@field caught integer
---@field apple Apple
---@field basket Basket
local AppleGame = World:extend("apple_orchard", {
  params = { goal = 10, fall_speed = 8, basket_step = 12 },
  state = { caught = 0 },
})

function AppleGame:on_start()
  return self:with({
    apple = Apple.new({ speed = self.fall_speed }):regrow(),
    basket = Basket.new({ x = self.width / 2, step = self.basket_step, room = self.width }),
  })
end

--- Whether the middle of the apple has dropped into the basket.
function AppleGame:caught_apple()
  return self.basket:is_inside(self.apple.x, self.apple.y)
end

function AppleGame:on_tick()
  if self:caught_apple() then
    self:play_sound(self.caught + 1 < self.goal and sounds.coin or sounds.win)
    return self:with({ apple = self.apple:regrow(), caught = self.caught + 1 })
  elseif self.apple:on_the_ground() then
    self:play_sound(sounds.hit, 0.5)
  end
  return self:with({ apple = self.apple:fall() })
end

function AppleGame:on_key_event(key)
  return self:with({ basket = self.basket:move_on_key(key) })
end

function AppleGame:time_taken()
  return string.format("%.1f", self.tick * self.tick_seconds)
end

--- The tree, under a bar with the count of apples and the time.
function AppleGame:scenery()
  local style = { size = 22, bold = true, color = "#4a3222" }
  return Image.file("orchard.svg", { width = self.width, height = self.height })
    :place(Image.rectangle(self.width, 36, "#fff7e3"), 0, 0, "top_left")
    :place(Image.file("apple.svg", { width = 24 }), 22, 18)
    :place(Image.text(self.caught .. " of " .. self.goal, style), 42, 18, "left")
    :place(Image.text(self:time_taken() .. " s", style), self.width - 10, 18, "right")
end

---@param heading string
---@param words string
local function sign(heading, words)
  local text = Image.above(
    Image.text(heading, { size = 30, bold = true, color = "#c62f3a" }),
    Image.text(words, { size = 18, color = "#4a3222" })
  )
  local board = { color = "#fff7e3", border_color = "#8a5a33", thickness = 4, radius = 16 }
  return Image.overlay(text, Image.rectangle(290, 96, board))
end

---@param scene Image
---@param object GameObject
local function place(scene, object)
  return scene:place(Image.resize(object.image, object.width, object.height), object.x, object.y)
end

function AppleGame:draw()
  local help = sign("Catch " .. self.goal .. " apples", "← and → move the basket")
  local scene = self:scenery():place(help:fade(4 - self.tick * self.tick_seconds), self.width / 2, 230)
  return place(place(scene, self.apple), self.basket)
end

--- Nothing while the game goes on; then its last picture, and a message.
function AppleGame:stop_when()
  if self.caught < self.goal then
    return nil
  end
  local message = string.format("%d apples in %s seconds", self.caught, self:time_taken())
  return place(self:scenery(), self.basket):place(sign("Basket full!", message), self.width / 2, 190), message
end

return AppleGame
