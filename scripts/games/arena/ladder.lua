--- Arena's page between fights: the ladder, and the choice of a prize.
local look = require("games/look")
local widgets = require("games/widgets")

---@class ArenaLadder: GameObject
---@field climb Climb
local Ladder = GameObject:extend("arena_ladder", { state = { bob = 0 } })

local STEPS = 5
--- How each strategy strikes a player.
local TEMPERS = {
  cycle = "predictable",
  random = "erratic",
  greedy = "fierce",
  search = "cunning",
  far_search = "cunning",
  expert = "masterly",
}

---@param world Arena
function Ladder:open(world)
  self.climb = world.climb
  local offer = self.has_won and self.climb:offer(world.prizes) or {}
  local function fight(prize)
    self.climb.prizes[#self.climb.prizes + 1] = prize and prize.name
    world:fight()
  end
  local function quit()
    world:ask("Retire, and start again from the bottom?", function()
      world:pick()
    end)
  end
  world:add(widgets.Button.small("Retire (Esc)", "escape", quit, 656, 337))
  if #offer == 0 then
    self.heading = self.has_won == false and "That cost a life. Try again!" or "Beat them all to be champion"
    world:add(widgets.Button.main("Fight", fight, 360, 394))
    return
  end
  self.heading = "Take a prize into the next fight"
  local menu = widgets.Menu.new({ x = 363, y = 401, width = 696, height = 82, columns = 3, items = offer })
  menu.choose, menu.follows_mouse = fight, true
  function menu.draw_item(canvas, prize, x, y, index)
    look.title(canvas, index .. "  " .. look.words(prize.name), x + 10, y + 15, 15, 206, look.gold)
    look.note(canvas, prize.description, x + 10, y + 25, 208, 3, "white")
  end
  world:add(menu)
end

function Ladder:update(world)
  self.bob = look.bob(world.tick)
end

function Ladder:draw(canvas)
  local climb = self.climb
  -- A long ladder shows the steps around this one.
  local first = math.max(1, math.min(climb.rung - 1, #climb.foes - STEPS + 1))
  canvas:image("arena.svg", 360, 160, { opacity = 0.3 })
  for rung = first, math.min(first + STEPS - 1, #climb.foes) do
    local foe, is_next = climb.foes[rung].entrant, rung == climb.rung
    local x, top = 88 + (rung - first) * 136, 258 - (rung - first) * 36
    look.box(canvas, x - 66, top, 132, 340 - top, is_next and "#51479b" or look.card)
    look.title(canvas, foe.name, x, top + 17, 15, 122, is_next and look.gold or "white", "center")
    local is_beaten = rung < climb.rung
    local note = is_beaten and "beaten"
      or TEMPERS[climb.foes[rung].strategy]
      or look.words(climb.foes[rung].strategy)
    look.title(canvas, note, x, top + 36, 11, 122, is_beaten and look.good or look.dim, "center")
    look.title(canvas, is_beaten and "" or foe.max_hp .. " health", x, top + 51, 11, 122, look.dim, "center")
    local style = { anchor = "bottom", flip_x = true, flip_y = is_beaten, opacity = is_beaten and 0.35 or 1 }
    canvas:image(foe:sprite(is_next and 68 or 76), is_next and x + 35 or x, top + 2, style)
    if is_next then
      canvas:image(climb.hero:sprite(68), x - 35, top + 2 - self.bob, { anchor = "bottom" })
    end
    if rung == #climb.foes then
      canvas:image("crown.svg", is_next and x + 35 or x, top - 92, { width = 36 })
    end
  end
  canvas:rectangle(360, 385, 720, 130, look.panel)
  look.title(canvas, self.heading, 360, 340, 17, nil, nil, "center")
  look.title(canvas, climb.hero.name, 20, 32, 26, 380)
  for life = 1, math.min(climb.lives, 10) do
    canvas:image("heart.svg", 4 + life * 28, 66, { width = 24 })
  end
  look.note(canvas, look.words(table.concat(climb.prizes, ", ")), 20, 86, 300, 2, look.gold)
end

return Ladder
