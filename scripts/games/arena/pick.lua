--- Arena's first page: all the monsters or all the teams, the player's own first.
local Entrant = require("games/arena/entrant")
local look = require("games/look")
local widgets = require("games/widgets")

--- With a `rival`, it asks for the second side of a fight to watch.
---@class ArenaPick: GameObject
local Pick = GameObject:extend("arena_pick", { state = { bob = 0, has_teams = false } })

--- The names in the order that they are shown, and the set of those to mark as the player's.
local function roster(has_teams)
  local all, names, is_own = CodeMonster.names(), CodeMonster.own_names(), {}
  if has_teams then
    all, names = Battle.teams(), Battle.own_teams()
  end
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
  local names, is_own = roster(self.has_teams)
  local menu = widgets.Menu.new({ x = 239, y = 254, width = 450, height = 376, columns = 5, rows = 4 })
  self.menu, self.cards, menu.items = world:add(menu), {}, names
  menu.cursor = not is_own[names[1]] and table.find(names, world.opens_on) or 1
  menu:add_pager(world, 405, 49)
  local function turn_over()
    world:show(Pick.new({ rival = self.rival, has_teams = not self.has_teams }))
  end
  if #Battle.teams() > 0 then
    world:add(widgets.Button.small(self.has_teams and "Monsters (T)" or "Teams (T)", "t", turn_over, 405, 23))
  end

  function menu.draw_item(canvas, name, x, y)
    canvas:image(self:card(name).small, x + 42, y + 35)
    look.title(canvas, name, x + 42, y + 76, 12, 78, nil, "center")
    if is_own[name] then
      canvas:star(x + 11, y + 11, 7, look.gold)
    end
  end
  function menu.choose(name)
    local entrant = Entrant.new(name, self.has_teams)
    if self.rival then
      world:watch(self.rival, entrant)
    else
      world:enter(entrant)
    end
  end
  local function go()
    menu:take_key("enter")
  end
  local function switch()
    local rival = not self.rival and Entrant.new(names[menu.cursor], self.has_teams) or nil
    world:show(Pick.new({ rival = rival, has_teams = self.has_teams }))
    world.page.menu.cursor = menu.cursor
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

--- A description, and facts: each with its heading, its words and how many lines they may take.
---@param entrant Entrant
local function describe(entrant)
  local monster, health = entrant.members[1], { "Health", entrant.max_hp, 1 }
  if entrant.is_team then
    local way = entrant.active == 1 and "They fight one at a time."
      or entrant.active .. " of them fight at once."
    return "A team of " .. #entrant.members .. ". " .. way,
      { health, { "Members", names_of(entrant.members), 5 } }
  end
  return monster.description,
    {
      health,
      { "Acts every", string.format("%.3g beats", monster.speed_score), 1 },
      { "Holds", names_of(monster.effects), 1 },
      { "Moves", names_of(monster.moves), 3 },
    }
end

--- What is shown of an entrant. It is made when first needed, since there may be thousands.
function Pick:card(name)
  if not self.cards[name] then
    local entrant = Entrant.new(name, self.has_teams)
    local description, facts = describe(entrant)
    self.cards[name] =
      { small = entrant:sprite(60), large = entrant:sprite(112), description = description, facts = facts }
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
  local prompt = self.rival and "Who faces " .. look.short(self.rival.name) .. "?"
    or "Pick your " .. (self.has_teams and "team" or "monster")
  look.title(canvas, prompt, 146, 36, 16, 200)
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
