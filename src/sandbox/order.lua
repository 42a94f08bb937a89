-- The ways to go through a table, in none of which an address has a say.

local globals, host = ...
local first_key, is_iterator, sorted_keys = host.first_key, host.is_iterator, host.sorted_keys
-- A loop's body may make the host hide a key that is yet to come.
local own_value = globals.rawget

---@param name string
local function check_table(name, value)
  if type(value) ~= "table" then
    error("`" .. name .. "` expects a table, found " .. type(value), 3)
  end
end

--- The position of the first of `keys`, from `start` on, that `object` still has.
---@param start integer
---@return integer?
local function skip_removed(object, keys, start)
  for index = start, #keys do
    if rawget(object, keys[index]) ~= nil or own_value(object, keys[index]) ~= nil then
      return index
    end
  end
  return nil
end

--- A key and its value, or one nil.
local function entry(object, key)
  if key == nil then
    return nil
  end
  return key, rawget(object, key)
end

--- An iterator over the first `count` items of the list, and then the other `keys`.
--- Without those it follows the list, to which the loop may add, and sorts the rest at its end.
local function walk(object, count, keys)
  local number, index = 0, 0
  return function()
    while number < count do
      number = number + 1
      local value = rawget(object, number)
      if value ~= nil then
        return number, value
      elseif not keys then
        keys, count = sorted_keys(object, number - 1), 0
      end
    end
    while index < #keys do
      index = index + 1
      local value = rawget(object, keys[index]) or own_value(object, keys[index])
      if value ~= nil then
        return keys[index], value
      end
    end
    return nil
  end
end

function globals.pairs(object)
  check_table("pairs", object)
  local count = 0
  while rawget(object, count + 1) ~= nil do
    count = count + 1
  end
  return walk(object, count, sorted_keys(object, count))
end

-- `next(t)` searches all of `t` for its first key. So that emptying a large table does not take that
-- long for each key, its keys are then sorted once, and any that are added meanwhile wait their turn.
local LARGE = 128
local last_firsts, queues = host.weak_keys(), host.weak_keys()

local function first_queued(object)
  local queue = queues[object]
  local index = queue and skip_removed(object, queue.keys, queue.index)
  if not index then
    queues[object] = nil
    return nil
  end
  queue.index = index
  return queue.keys[index]
end

local function first(object)
  local key = first_queued(object)
  if key ~= nil then
    return key
  elseif rawget(object, 1) ~= nil then
    return 1
  end
  local last, lowest, size = last_firsts[object], first_key(object)
  last_firsts[object] = size > LARGE and lowest or nil
  if size > LARGE and last ~= nil and rawget(object, last) == nil then
    queues[object] = { keys = sorted_keys(object), index = 1 }
  end
  return lowest
end

-- Where each table's traversal with `next` stands, so that a whole one sorts the keys only once.
local traversals = host.weak_keys()

--- `key` has its place even if the script has removed it on the way.
local function begin_traversal(object, key)
  local whole = object
  host.reveal(object)
  if rawget(object, key) == nil then
    whole = { [key] = true }
    for known in next, object do
      whole[known] = true
    end
  end
  local keys, places, queue = sorted_keys(whole), {}, queues[object]
  if queue and rawequal(queue.keys[queue.index], key) then
    -- It was given as the first, though a key that was added since may sort before it.
    table.insert(keys, 1, table.remove(keys, table.find(keys, key)))
  end
  queues[object] = nil
  for index, known in ipairs(keys) do
    places[known] = index
  end
  traversals[object] = { keys = keys, places = places }
  return traversals[object]
end

function globals.next(object, key)
  check_table("next", object)
  if key == nil then
    traversals[object] = nil
    return entry(object, first(object))
  end
  local traversal = traversals[object]
  if not traversal or not traversal.places[key] then
    traversal = begin_traversal(object, key)
  end
  return entry(object, traversal.keys[skip_removed(object, traversal.keys, traversal.places[key] + 1) or 0])
end

-- The functions that syntax/reader puts into scripts.

local ordered_next = globals.next

local function iterate(subject, ...)
  if type(subject) == "table" and not is_iterator(subject) then
    return walk(subject, math.huge)
  elseif subject == ordered_next and select("#", ...) == 1 then
    return globals.pairs((...))
  end
  return subject, ...
end

local function has_key(object, key)
  if key ~= nil or type(object) ~= "table" then
    return ordered_next(object, key)
  end
  return (first_queued(object) ~= nil or next(object) ~= nil or host.reveal(object)) or nil
end

local function test(callee)
  return callee == ordered_next and has_key or callee
end

return iterate, test
