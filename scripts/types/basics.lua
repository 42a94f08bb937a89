---@meta
--- What every script has: classes, dice, data and tests.

--- The options of `extend`. Any other key is a new default for one of the parent's params.
---@class ClassOptions
---@field params? table<string, any> The TOML keys that the class takes, with defaults that give their types.
---@field state? table<string, any> What it may change, with the values that it starts from.
---@field names? table<string, string|any[]> What the values of some params name, such as `"stat"`, or a list of their choices.
---@field [string] any

--- What all classes can do.
---@class Class
local Class = {}

--- Makes a subclass. Content uses `name` as its `type`.
---@generic T
---@param self T
---@param name string
---@param options? ClassOptions
---@return T
function Class.extend(self, name, options) end

--- Draws on the same seeded dice as `math.random`.
---@class random
random = {}

--- True with the probability `odds`, from 0 to 1.
---@param odds number
---@return boolean
function random.chance(odds) end

--- One item of a list.
---@generic T
---@param list T[]
---@return T
function random.pick(list) end

--- Shuffles a list in place and returns it. Of a read-only list it returns a shuffled copy.
---@generic T
---@param list T[]
---@return T[]
function random.shuffle(list) end

--- Writes and reads JSON. A list is an array, as is an empty table; a table with strings as keys is an object.
---@class json
---@field null table Stands for `null` in a list, where nil would leave a gap. Elsewhere `null` is read as nil.
json = {}

--- JSON for nil, a boolean, a finite number, a string or a table of these, with keys in the order of `pairs`.
---@param value any
---@param is_pretty? boolean
---@return string
function json.encode(value, is_pretty) end

--- The value that JSON text holds. A fault in it is an error that has its line and column.
---@param text string
---@return any
function json.decode(text) end

--- In a `run` script, the words after `--` on the command line. They are its `...` too.
---@type string[]
arg = {}

--- The packs' `[data.NAME]` tables, read-only.
---@type table<string, table>
data = {}

--- The `t` that a test is given.
---@class Tester
local Tester = {}

--- Fails unless the two values have the same structure and contents.
---@param actual any
---@param expected any
function Tester:check_expect(actual, expected) end

--- Like `check_expect`, but numbers may differ by the fraction `tolerance` (1e-9 if left out).
---@param actual any
---@param expected any
---@param tolerance? number
function Tester:check_inexact(actual, expected, tolerance) end

--- Fails unless `low <= actual < high`.
---@param actual number
---@param low number
---@param high number
function Tester:check_range(actual, low, high) end

--- Fails unless `actual` is like one of the other arguments.
---@param actual any
---@param ... any
function Tester:check_one_of(actual, ...) end

--- Fails unless `body` raises an error that has `text` in it.
---@param body function
---@param text? string
function Tester:check_error(body, text) end

--- Fixes the results of the next rolls: a boolean for `random.chance`, a number for `math.random`,
--- a position for `random.pick`. One roll more than these is an error.
---@param results (number|boolean)[]
function Tester:fix_dice(results) end

--- Runs `body`, and returns the lines that it printed, such as a battle's transcript.
---@param body function
---@return string[]
function Tester:capture(body) end

--- Declares a test, in a file under `tests/`.
---@param name string
---@param body fun(t: Tester)
---@param options? { points: number } What it is worth in marks: 1, if left out.
function test(name, body, options) end
