--- Arena's first screen: all the monsters, the player's own first.
local look = require("games/arena/look")
local widgets = require("games/arena/widgets")

--- With a `rival`, it asks for the second monster of a fight to watch.
---@class ArenaPick: GameObject
local Pick = GameObject:extend("arena_pick", { state = { bob = 0 } })

--- The names in the order that they are shown, and the set of those to mark as the player's.
local function roster()
  local all, names, is_own = CodeMonster.names(), CodeMonster.own_names(), {}
  if #names == #all then
    return all, is_own
  end
  for _, name in ipairs(names) do
    is_own[name] = true
  end
  for _, name in ipairs(all) do
    if not is_own[name] then
      names[#names + 1] = name
    end
  end
  return names, is_own
end

---@param world Arena
function Pick:open(world)
  local names, is_own = roster()
  local menu = widgets.Menu.new({ x = 239, y = 254, width = 450, height = 376, columns = 5, rows = 4 })
  self.menu, self.cards, menu.items = world:add(menu), {}, names
  menu:add_pager(world, 408, 34)

  function menu.draw_item(canvas, name, x, y)
    canvas:image(self:card(name).small, x + 42, y + 35)
    look.title(canvas, name, x + 42, y + 76, 12, 78, nil, "center")
    if is_own[name] then
      canvas:star(x + 11, y + 11, 7, look.gold)
    end
  end
  function menu.choose(name)
    if self.rival then
      world:watch(self.rival, name)
    else
      world:enter(name)
    end
  end
  local function go()
    menu:take_key("enter")
  end
  local function switch()
    world:show(Pick.new({ rival = not self.rival and names[menu.cursor] or nil }))
    world.screen.menu.cursor = menu.cursor
  end
  local main, other, key = "Climb", "Watch (W)", "w"
  if self.rival then
    main, other, key = "Watch", "Back (Esc)", "escape"
  end
  world:add(widgets.Button.main(main, go, 540, 409))
  world:add(widgets.Button.new({ x = 651, y = 409, width = 90, label = other, key = key, press = switch }))
end

local function names_of(things)
  local names = {}
  for index, thing in ipairs(things) do
    names[index] = look.words(thing.name)
  end
  return #names > 0 and table.concat(names, ", ") or "nothing"
end

--- What is shown of a monster. It is made when first needed, since there may be thousands.
function Pick:card(name)
  if not self.cards[name] then
    local monster = CodeMonster.named(name)
    self.cards[name] = {
      small = look.sprite(monster, 60),
      large = look.sprite(monster, 112),
      description = monster.description,
      facts = {
        { "Health", monster.max_hp, 1 },
        { "Acts every", string.format("%.3g", monster.speed_score), 1 },
        { "Holds", names_of(monster.effects), 1 },
        { "Moves", names_of(monster.moves), 3 },
      },
    }
  end
  return self.cards[name]
end

function Pick:update(world)
  self.bob = look.bob(world.tick)
end

function Pick:draw(canvas)
  local name = self.menu.items[self.menu.cursor]
  local card = self:card(name)
  look.title(canvas, "ARENA", 14, 33, 34, nil, look.gold)
  look.title(
    canvas,
    self.rival and "Who faces " .. look.short(self.rival) .. "?" or "Pick your monster",
    146,
    36,
    16,
    206
  )
  look.box(canvas, 470, 14, 236, 422, look.panel)
  canvas:circle(588, 88, 64, look.card)
  canvas:image(card.large, 588, 85 + self.bob)
  look.title(canvas, name, 588, 174, 24, 216, nil, "center")
  look.note(canvas, card.description, 482, 196, 212, 4)
  for index, fact in ipairs(card.facts) do
    look.note(canvas, fact[1], 482, 250 + index * 20, 72, 1, look.gold)
    look.note(canvas, fact[2], 556, 250 + index * 20, 142, fact[3], "white")
  end
end

return Pick
