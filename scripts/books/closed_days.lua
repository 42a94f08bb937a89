--- Is never due on a day when the library is closed, and does not count such days as overdue.
---@class ClosedDays: Book
---@field closed_weekdays string[]
---@field holidays (string|integer)[]
---@field calendar table|false
local ClosedDays = Book:extend("closed_days", {
  params = { closed_weekdays = { "saturday", "sunday" }, holidays = {} },
  state = { calendar = false },
})

-- Day 0 was a Monday, so `day % 7` is the day of the week.
local WEEKDAYS =
  { monday = 0, tuesday = 1, wednesday = 2, thursday = 3, friday = 4, saturday = 5, sunday = 6 }

--- Which days of the week are closed, how many are open, and the holidays.
---@param book ClosedDays
local function read_calendar(book)
  local calendar = { is_closed = {}, open_per_week = 7, holidays = Book.days(book.holidays) }
  for _, name in ipairs(book.closed_weekdays) do
    local weekday = WEEKDAYS[string.lower(name)] or error("`" .. name .. "` is not a day of the week")
    if not calendar.is_closed[weekday] then
      calendar.is_closed[weekday] = true
      calendar.open_per_week = calendar.open_per_week - 1
    end
  end
  assert(calendar.open_per_week > 0, "the library must be open on some day of the week")
  return calendar
end

---@param book ClosedDays
---@return table
local function calendar_of(book)
  book.calendar = book.calendar or read_calendar(book)
  return book.calendar --[[@as table]]
end

function ClosedDays:day_due()
  local calendar = calendar_of(self)
  local day = Book.day_due(self)
  while calendar.is_closed[day % 7] or table.find(calendar.holidays, day) do
    day = day + 1
  end
  return day
end

function ClosedDays:days_overdue(today)
  local due = self:day_due()
  if today <= due then
    return today - due
  end
  local calendar = calendar_of(self)
  local weeks = math.floor((today - due) / 7)
  local days = weeks * calendar.open_per_week
  for day = due + weeks * 7 + 1, today do
    if not calendar.is_closed[day % 7] then
      days = days + 1
    end
  end
  for _, day in ipairs(calendar.holidays) do
    if due < day and day <= today and not calendar.is_closed[day % 7] then
      days = days - 1
    end
  end
  return days
end

return ClosedDays
