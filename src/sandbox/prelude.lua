-- The tamed versions of Luau's library, and what users of Lua 5.4 expect besides.
-- This file alone runs with Luau's own globals.

local globals, host = ...
local catch, find_plain, has_tostring = host.catch, host.find_plain, host.has_tostring
local first_key, sorted_keys = host.first_key, host.sorted_keys

-- No way of catching an error can catch a limit.

---@param ok boolean
local function settle(ok, ...)
  if ok then
    return true, ...
  end
  return false, catch((...))
end

---@param handler function
---@param ok boolean
local function handle(handler, ok, ...)
  if ok then
    return true, ...
  end
  return false, (select(2, settle(pcall(handler, ...))))
end

---@param ok boolean
local function unwrap(ok, ...)
  if not ok then
    error((...), 0)
  end
  return ...
end

function globals.pcall(body, ...)
  return settle(pcall(body, ...))
end

function globals.xpcall(body, handler, ...)
  return handle(handler, settle(pcall(body, ...)))
end

function globals.coroutine.resume(thread, ...)
  return settle(coroutine.resume(thread, ...))
end

function globals.coroutine.wrap(body)
  local thread = coroutine.create(body)
  return function(...)
    return unwrap(coroutine.resume(thread, ...))
  end
end

-- Nothing that a script sees depends on an address or on the collector.

local IS_PLAIN = { ["nil"] = true, boolean = true, number = true, string = true }

---@return string
local function text_of(value)
  if IS_PLAIN[type(value)] or has_tostring(value) then
    return tostring(value)
  end
  return type(value)
end

globals.tostring = text_of

function globals.string.format(template, ...)
  local values = table.pack(...)
  for index = 1, values.n do
    if type(values[index]) ~= "number" then
      values[index] = text_of(values[index])
    end
  end
  return string.format(template, table.unpack(values, 1, values.n))
end

function globals.setmetatable(object, metatable)
  if type(metatable) == "table" and rawget(metatable, "__mode") ~= nil then
    error("weak tables are not available: they would differ between runs", 2)
  end
  return setmetatable(object, metatable)
end

---@param name string
local function check_table(name, value)
  if type(value) ~= "table" then
    error("`" .. name .. "` expects a table, found " .. type(value), 3)
  end
end

function globals.pairs(object)
  check_table("pairs", object)
  local keys, index = sorted_keys(object), 0
  return function()
    while index < #keys do
      index = index + 1
      local value = rawget(object, keys[index])
      if value ~= nil then
        return keys[index], value
      end
    end
    return nil
  end
end

-- Where each table's traversal with `next` stands, so that a whole one sorts the keys only once.
local traversals = setmetatable({}, { __mode = "k" })

--- `key` has its place even if the script has removed it on the way.
local function begin_traversal(object, key)
  local whole = object
  if rawget(object, key) == nil then
    whole = { [key] = true }
    for known in next, object do
      whole[known] = true
    end
  end
  local traversal = { keys = sorted_keys(whole), places = {} }
  for index, known in ipairs(traversal.keys) do
    traversal.places[known] = index
  end
  traversals[object] = traversal
  return traversal
end

function globals.next(object, key)
  check_table("next", object)
  if key == nil then
    traversals[object] = nil
    local first = rawget(object, 1) ~= nil and 1 or first_key(object)
    if first == nil then
      return nil
    end
    return first, rawget(object, first)
  end
  local traversal = traversals[object]
  if not traversal or not traversal.places[key] then
    traversal = begin_traversal(object, key)
  end
  for index = traversal.places[key] + 1, #traversal.keys do
    local value = rawget(object, traversal.keys[index])
    if value ~= nil then
      return traversal.keys[index], value
    end
  end
  return nil
end

-- No built-in runs long without passing the step counter.

--- Luau can scan a whole string against one item of a pattern between two steps.
local function check_size(text, pattern)
  if type(text) == "string" and type(pattern) == "string" and #text * #pattern > 2e8 then
    error("this pattern is too long for a string of this size", 3)
  end
end

for _, name in ipairs({ "gmatch", "gsub", "match" }) do
  local search = string[name]
  globals.string[name] = function(text, pattern, ...)
    check_size(text, pattern)
    return search(text, pattern, ...)
  end
end

function globals.string.find(text, pattern, start, is_plain)
  local is_short = type(text) ~= "string" or type(pattern) ~= "string" or #pattern <= 16
  if is_short or not (is_plain or not string.find(pattern, "[%^%$%*%+%?%.%(%[%%%-]")) then
    check_size(text, pattern)
    return string.find(text, pattern, start, is_plain)
  end
  start = math.floor(start or 1)
  local found = find_plain(text, pattern, math.max(start < 0 and #text + start + 1 or start, 1))
  if found then
    return found, found + #pattern - 1
  end
  return nil
end

function globals.string.rep(text, count, separator)
  if separator and count > 0 then
    return string.rep(text .. separator, count - 1) .. text
  end
  return text == "" and "" or string.rep(text, count)
end

local function ascending(a, b)
  return a < b
end

function globals.table.sort(list, precedes)
  precedes = precedes or ascending
  table.sort(list, function(a, b)
    return precedes(a, b)
  end)
end

-- Lua 5.4's mathematics, on Luau's one type of number.

globals.math.maxinteger = 2 ^ 53
globals.math.mininteger = -2 ^ 53

function globals.math.atan(y, x)
  return math.atan2(y, x or 1)
end

function globals.math.tointeger(value)
  return type(value) == "number" and value % 1 == 0 and value or nil
end

function globals.math.type(value)
  return type(value) == "number" and (value % 1 == 0 and "integer" or "float") or nil
end
