--- Keep a drifting blob on the canvas, and out of the black hole.
local sounds = require("games/sounds")

---@class Blob: World
---@field start number[]
---@field radius number
---@field drift integer
---@field step number
---@field hole number[]
---@field hole_reach number
---@field x number
---@field y number
---@field color string
---@field has_quit boolean
local Blob = World:extend("blob", {
  params = { start = { 150, 100 }, radius = 20, drift = 5, step = 5, hole = { 100, 150 }, hole_reach = 10 },
  state = { color = "red", has_quit = false },
})

local ARROWS = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }
local COLORS = { R = "red", G = "green", Y = "yellow" }
local HELP =
  "Keep the blob out of the black hole.\nArrows or a click move it.\nR, G and Y colour it. X quits."

-- No hook here changes its world: each returns the next one.

function Blob:on_start()
  return self:with({ x = self.start[1], y = self.start[2] })
end

---@param dx number
---@param dy number
function Blob:moved(dx, dy)
  return self:with({ x = self.x + dx, y = self.y + dy })
end

function Blob:on_tick()
  return self:moved(math.random(-self.drift, self.drift), math.random(-self.drift, self.drift))
end

function Blob:on_key_event(key)
  self:play_sound(sounds.click)
  if ARROWS[key] then
    return self:moved(ARROWS[key][1] * self.step, ARROWS[key][2] * self.step)
  end
  return self:with({ color = COLORS[key:upper()], has_quit = key:lower() == "x" })
end

function Blob:on_mouse_clicked(x, y)
  self:play_sound(sounds.pop)
  return self:with({ x = x, y = y })
end

function Blob:stop_when()
  if self.has_quit then
    return "Goodbye"
  elseif self.x < 0 or self.x > self.width or self.y < 0 or self.y > self.height then
    self:play_sound(sounds.lose)
    return "The blob drifted away"
  elseif
    math.abs(self.x - self.hole[1]) < self.hole_reach and math.abs(self.y - self.hole[2]) < self.hole_reach
  then
    self:play_sound(sounds.fall)
    return "The black hole ate the blob"
  end
end

function Blob:draw()
  local body = Image.circle(self.radius, self.color)
  local blob = Image.overlay(Image.file("blob_face.svg", { width = body.width }), body)
  local hole = Image.file("black_hole.svg", { width = self.hole_reach * 9, rotation = self.tick * 15 })
  return Image.file("space.svg", { width = self.width, height = self.height })
    :place(hole, self.hole[1], self.hole[2])
    :place(blob, self.x, self.y)
    :place(Image.text(HELP, { size = 10, color = "white" }), self.width / 2, self.height - 24)
end

return Blob
