--- Catch ten apples in a basket. It is written in the functional style: each hook returns a new world.
local Apple = require("games/apple_orchard/apple")
local Basket = require("games/apple_orchard/basket")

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
    return self:with({ apple = self.apple:regrow(), caught = self.caught + 1 })
  end
  return self:with({ apple = self.apple:fall() })
end

function AppleGame:on_key_event(key)
  return self:with({ basket = self.basket:move_on_key(key) })
end

function AppleGame:time_taken()
  return string.format("%.1f", self.tick * self.tick_seconds)
end

--- The tree, with an apple in the corner for each one to catch.
function AppleGame:scenery()
  local scene = Image.file("orchard.svg", { width = self.width, height = self.height })
    :place(Image.rectangle(self.width, 30, "#12351fb0"), 0, 0, "top_left")
    :place(
      Image.text(self:time_taken() .. " s", { bold = true, color = "white" }),
      self.width - 10,
      15,
      "right"
    )
  for count = 1, self.goal do
    local apple = Image.file("apple.svg", { width = 19, opacity = count <= self.caught and 1 or 0.25 })
    scene = scene:place(apple, count * 22 - 4, 15)
  end
  return scene
end

---@param scene Image
---@param object GameObject
local function place(scene, object)
  return scene:place(Image.resize(object.image, object.width, object.height), object.x, object.y)
end

function AppleGame:draw()
  return place(place(self:scenery(), self.apple), self.basket)
end

--- Nothing while the game goes on; then its last picture, and a message.
function AppleGame:stop_when()
  if self.caught < self.goal then
    return nil
  end
  local message = string.format("%d apples in %s seconds", self.caught, self:time_taken())
  local words = Image.above(
    Image.text("Basket full!", { size = 34, bold = true, color = "#c62f3a" }),
    Image.text(message, { size = 18, color = "#4a3222" })
  )
  local sign =
    Image.rectangle(290, 110, { color = "#fff7e3", border_color = "#8a5a33", thickness = 4, radius = 16 })
  return place(self:scenery(), self.basket):place(Image.overlay(words, sign), self.width / 2, 190), message
end

return AppleGame
