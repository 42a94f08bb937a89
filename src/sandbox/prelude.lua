-- The tamed versions of Luau's library, and what users of Lua 5.4 expect besides.
-- This file and order.lua alone run with Luau's own globals.

local globals, host = ...
local catch, find_plain, has_tostring = host.catch, host.find_plain, host.has_tostring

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

local TAKES_TEXT = { s = true, q = true, ["*"] = true }

--- Turns into text those of `values` that `template` shows as text.
local function spell_out(template, values)
  local index = 0
  for conversion in string.gmatch(template, "%%[-+ #%d.]*(.?)") do
    index = index + (conversion == "%" and 0 or 1)
    if TAKES_TEXT[conversion] then
      values[index] = text_of(values[index])
    end
  end
end

function globals.string.format(template, ...)
  local values = table.pack(...)
  for index = 1, values.n do
    local kind = type(values[index])
    if kind ~= "number" and kind ~= "string" then
      spell_out(template, values)
      break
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

-- What goes past a table's metatable first gets back any fields that the host keeps behind it.

local reveal = host.reveal

function globals.rawget(object, key)
  local value = rawget(object, key)
  if value == nil and reveal(object) then
    return rawget(object, key)
  end
  return value
end

function globals.rawset(object, key, value)
  reveal(object)
  return rawset(object, key, value)
end

function globals.table.clear(object)
  reveal(object)
  table.clear(object)
end

-- No built-in runs long without passing the step counter.

--- Luau can scan a whole string against one item of a pattern between two steps.
local function check_size(text, pattern)
  if type(text) == "string" and type(pattern) == "string" and #text * #pattern > 2e8 then
    error("this pattern is too long for a string of this size", 3)
  end
end

for _, name in ipairs({ "gmatch", "gsub", "match", "split" }) do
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
