-- Globals with which a file of tests loads though what it tests is missing, so that its tests can be counted.

-- Whatever is done with it gives it again.
local anything = {}
local function same()
  return anything
end
local metatable = { __index = same, __call = same, __newindex = same, __concat = same, __unm = same }
for _, name in ipairs({ "__add", "__sub", "__mul", "__div", "__idiv", "__mod", "__pow" }) do
  metatable[name] = same
end
setmetatable(anything, metatable)

local globals = {
  data = setmetatable(table.clone(data), { __index = same }),
  require = function(name)
    local has_loaded, module = pcall(require, name)
    return has_loaded and module or anything
  end,
}
for name in
  string.gmatch(
    "Battle Book CodeMonster Effect GameObject Image Rules Skill Sound Strategy TileMap World",
    "%a+"
  )
do
  globals[name] = anything
end
return globals
