---@meta
--- Library books: when they are due, and what it costs to be late.

--- The keys of `Book.new`: those of a loan in a ledger, and any param of its type.
---@class BookKeys
---@field title string
---@field day_taken integer|string The number of a day, or a date.
---@field author? string
---@field borrower? string
---@field type? string A book type; `regular` if left out.
---@field [string] any

--- A book that is out. Days count from 2001-01-01, which is day 0. Money is whole cents.
--- A subclass may override any method, and the others then build on its answer.
---@class Book: Class
---@field title string
---@field author? string
---@field borrower? string
---@field type string The name of its book type.
---@field day_taken integer
---@field loan_days integer How long it may be out.
---@field fine_per_day integer The cents that each day overdue costs.
---@field has_author boolean Whether a book of its type may have an author.
Book = {}

--- Makes a book. A subclass's `new` starts from the defaults in its script.
---@param keys BookKeys
---@return Book
function Book.new(keys) end

--- The last day on which it is not overdue: `day_taken + loan_days`.
---@return integer
function Book:day_due() end

--- `today` less `day_due()`. A negative number is how many more days it may be out.
---@param today integer
---@return integer
function Book:days_overdue(today) end

--- Whether `days_overdue(today)` is above 0.
---@param today integer
---@return boolean
function Book:is_overdue(today) end

--- The cents owed if it comes back `today`: `fine_per_day` for each day overdue, if it `is_overdue`.
---@param today integer
---@return integer
function Book:compute_fine(today) end

--- The number of a date such as `"2024-03-25"`. The number of a day is returned as it is.
---@param date string|integer
---@return integer
function Book.day(date) end

--- The numbers of a list of dates: in order, each once, and read-only.
---@param dates (string|integer)[]
---@return integer[]
function Book.days(dates) end

--- The date of a day, such as `"2024-03-25"`.
---@param day integer
---@return string
function Book.date(day) end

--- The day of the week, from `"monday"` to `"sunday"`.
---@param day integer
---@return string
function Book.weekday(day) end
