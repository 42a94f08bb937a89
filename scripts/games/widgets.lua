--- Buttons and menus for a screen, which take both keys and the mouse.
local look = require("games/look")

--- It has a `label`, a `key` and a function `press`.
---@class Button: GameObject
local Button = GameObject:extend("screen_button", { width = 120, height = 34 })

--- The button for Enter.
function Button.main(label, press, x, y)
  return Button.new({ label = label .. " (Enter)", key = "enter", press = press, x = x, y = y })
end

function Button.small(label, key, press, x, y)
  return Button.new({ label = label, key = key, press = press, x = x, y = y, width = 106, height = 22 })
end

function Button:take_key(key)
  if key == self.key then
    self.press()
    return true
  end
end

function Button:take_click(x, y)
  return self:is_inside(x, y) and self:take_key(self.key)
end

function Button:take_point(x, y)
  self.is_lit = self:is_inside(x, y)
end

function Button:draw(canvas)
  local is_main = self.key == "enter"
  local color, border = is_main and look.gold or look.card, self.is_lit and "white" or nil
  look.box(canvas, self:left_x(), self:top_y(), self.width, self.height, color, border)
  local size = self.height > 30 and 15 or 12
  look.title(canvas, self.label, self.x, self.y, size, nil, is_main and look.ink or "white", "center")
end

--- A grid of `items` in its box, a page at a time. It calls `draw_item(canvas, item, x, y, index)` and
--- `choose(item, index)`. Unless it `follows_mouse`, it takes one click to point and another to choose.
---@class Menu: GameObject
---@field items any[]
local Menu = GameObject:extend("screen_menu", { state = { cursor = 1, columns = 1, rows = 1 } })

local GAP = 6

--- The first and the last index on the cursor's page.
function Menu:page()
  local first = self.cursor - (self.cursor - 1) % (self.columns * self.rows)
  return first, math.min(first + self.columns * self.rows - 1, #self.items)
end

function Menu:cell(index)
  local place, width, height = index - self:page(), self.width / self.columns, self.height / self.rows
  local x, y = place % self.columns * width, math.floor(place / self.columns) * height
  return self:left_x() + x, self:top_y() + y, width - GAP, height - GAP
end

function Menu:index_at(x, y)
  local first, last = self:page()
  for index = first, last do
    local left, top, width, height = self:cell(index)
    if x >= left and x < left + width and y >= top and y < top + height then
      return index
    end
  end
end

function Menu:take_key(key)
  local size = self.columns * self.rows
  local steps =
    { left = -1, right = 1, up = -self.columns, down = self.columns, page_up = -size, page_down = size }
  local numbered = self.follows_mouse and key:match("^[1-9]$") and tonumber(key)
  if steps[key] then
    self.cursor = math.max(1, math.min(self.cursor + steps[key], #self.items))
    return true
  elseif key == "enter" or self.items[numbered] then
    self.cursor = numbered or self.cursor
    self.choose(self.items[self.cursor], self.cursor)
    return true
  end
end

function Menu:take_point(x, y)
  self.cursor = self.follows_mouse and self:index_at(x, y) or self.cursor
end

function Menu:take_click(x, y)
  local index = self:index_at(x, y)
  if index and (self.follows_mouse or index == self.cursor) then
    self.cursor = index
    return self:take_key("enter")
  end
  self.cursor = index or self.cursor
end

--- Adds a button that turns the pages, if there are several.
function Menu:add_pager(world, x, y)
  if #self.items > self.columns * self.rows then
    local function press()
      local _, last = self:page()
      self.cursor = last % #self.items + 1
    end
    self.pager = world:add(Button.small("", "tab", press, x, y))
  end
end

function Menu:close(world)
  world:remove(self)
  if self.pager then
    world:remove(self.pager)
  end
end

function Menu:draw(canvas)
  local size, first, last = self.columns * self.rows, self:page()
  for index = first, last do
    local x, y, width, height = self:cell(index)
    look.box(canvas, x, y, width, height, look.card, index == self.cursor and look.gold or nil)
    self.draw_item(canvas, self.items[index], x, y, index)
  end
  if self.pager then
    self.pager.label = string.format("%d of %d (Tab)", math.ceil(first / size), math.ceil(#self.items / size))
  end
end

return { Button = Button, Menu = Menu }
