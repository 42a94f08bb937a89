--- Walk the robot to the alarm clock before it rings.
local sounds = require("games/sounds")

local TICK, RING = Sound.noise(0.02, 3000):fade_out(), Sound.melody("E6 C6", 0.04, "square"):repeated(14)

---@class Clock: GameObject
---@field time number Milliseconds until it rings.
local Clock = GameObject:extend("clock", { image = "clock.svg", border_color = "blue" })

---@param world AlarmClock
function Clock:update(world)
  if not world.is_waiting then
    self.time = self.time - world.tick_seconds * 1000
    self.border_color = self.time > 0 and "blue" or "red"
    -- It rattles harder as its time runs out.
    self.rotation = (world.tick % 2 - 0.5) * 24 * (1 - self.time / world.time)
    if world.tick % (self.time > world.time / 3 and 10 or 5) == 0 then
      world:play_sound(TICK)
    end
  end
end

---@class Robot: GameObject
local Robot = GameObject:extend("robot", { image = "robot.svg", border_color = "black" })

local ARROWS = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }

---@param world AlarmClock
function Robot:update(world)
  for key, way in pairs(ARROWS) do
    if world:is_key_down(key) and not world.is_waiting then
      self.x = self.x + way[1] * world.robot_speed
      self.y = self.y + way[2] * world.robot_speed
    end
  end
  self:keep_inside(world)
end

---@class AlarmClock: World
---@field robot_start number[]
---@field robot_speed number
---@field clock_place number[]
---@field time number
---@field is_waiting boolean
local AlarmClock = World:extend("alarm_clock", {
  params = { robot_start = { 40, 80 }, robot_speed = 10, clock_place = { 400, 300 }, time = 5000 },
  state = { is_waiting = true },
})

function AlarmClock:on_start()
  self.clock = self:add(Clock.new({ x = self.clock_place[1], y = self.clock_place[2], time = self.time }))
  self.robot = self:add(Robot.new({ x = self.robot_start[1], y = self.robot_start[2] }))
end

function AlarmClock:on_mouse_clicked()
  self.is_waiting = false
end

function AlarmClock:stop_when()
  if self.robot:overlaps(self.clock) then
    self:play_sound(sounds.win)
    return "You win!"
  elseif self.clock.time < 0 then
    self:play_sound(RING)
    return "You lose!"
  end
end

function AlarmClock:draw(canvas)
  canvas:image("bedroom.svg", self.width / 2, self.height / 2, { width = self.width, height = self.height })
  World.draw(self, canvas)

  local left = math.max(self.clock.time, 0)
  local bar = { color = left > self.time / 3 and "#3b6fe0" or "#e5484d", radius = 6, anchor = "left" }
  canvas:text("Time left: " .. math.round(left), 16, 22, { size = 18, bold = true, anchor = "left" })
  canvas:rectangle(180, 22, self.width - 196, 12, { color = "#e3e7f0", radius = 6, anchor = "left" })
  canvas:rectangle(180, 22, (self.width - 196) * left / self.time, 12, bar)

  if self.is_waiting then
    local x, y = self.width / 2, self.height / 2 - 20
    canvas:rectangle(x, y, 340, 88, { color = "#181a28", radius = 16, opacity = 0.88 })
    canvas:text("Click to start", x, y - 14, { size = 28, bold = true, color = "white" })
    canvas:text("Reach the clock with the arrow keys", x, y + 22, "#c9d2ea")
  end
end

return AlarmClock
