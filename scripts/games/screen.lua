--- A world of buttons and menus, laid out at 720 by 450 and fitted to any canvas.
local look = require("games/look")
local sounds = require("games/sounds")
local widgets = require("games/widgets")

---@class Screen: World
---@field question? { text: string, buttons: GameObject[] }
local Screen = World:extend("menu_screen")

local WIDTH, HEIGHT = 720, 450

--- Where the layout's corner is on the canvas, and how large it is drawn.
function Screen:fit()
  local zoom = math.min(self.width / WIDTH, self.height / HEIGHT)
  return (self.width - WIDTH * zoom) / 2, (self.height - HEIGHT * zoom) / 2, zoom
end

--- Where the mouse is in the layout.
function Screen:pointer()
  local left, top, zoom = self:fit()
  local x, y = self:mouse_position()
  return (x - left) / zoom, (y - top) / zoom
end

--- Has another world take over when the hook that is running ends.
---@param world World
function Screen:hand_over(world)
  self.successor = world
end

--- Offers input to the objects that have this method until one takes it, and gives the world that follows.
function Screen:tell(method, ...)
  for _, object in ipairs(self.question and self.question.buttons or self:objects()) do
    if object[method] and object[method](object, ...) then
      self:play_sound(sounds.click)
      break
    end
  end
  local successor = self.successor
  self.successor = nil
  return successor
end

--- Takes no other input until the player has answered.
---@param text string
---@param if_yes function
function Screen:ask(text, if_yes)
  local function no()
    self.question = nil
  end
  local function yes()
    no()
    if_yes()
  end
  local back = widgets.Button.new({ label = "No (Esc)", key = "escape", press = no, x = 425, y = 250 })
  self.question = { text = text, buttons = { widgets.Button.main("Yes", yes, 295, 250), back } }
end

--- A key of another alphabet, and the digits' row on any keyboard, go by their positions.
function Screen:on_key_event(key)
  local position = self:key_position(key)
  key = (key:byte() > 127 or position:match("%d")) and position or key:lower()
  return self:tell("take_key", key == "space" and "enter" or key)
end

function Screen:on_mouse_moved()
  return self:tell("take_point", self:pointer())
end

function Screen:on_mouse_clicked()
  return self:tell("take_click", self:pointer())
end

--- Draws in the layout's coordinates. The base class draws the objects.
---@param canvas Canvas
function Screen:draw_layout(canvas)
  World.draw(self, canvas)
end

function Screen:draw(canvas)
  local layout = canvas.screen:view(self:fit())
  self:draw_layout(layout)
  if self.question then
    layout:rectangle(WIDTH / 2, HEIGHT / 2, WIDTH, HEIGHT, "#100d24b0")
    look.box(layout, 160, 160, 400, 126, look.panel, look.gold)
    look.title(layout, self.question.text, 360, 198, 19, 380, nil, "center")
    for _, button in ipairs(self.question.buttons) do
      button:draw(layout)
    end
  end
end

return Screen
