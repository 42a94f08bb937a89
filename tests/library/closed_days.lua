local function book(day_taken, closed_weekdays, holidays)
  return Book.new({
    title = "Dune",
    type = "closed_days",
    day_taken = day_taken,
    closed_weekdays = closed_weekdays,
    holidays = holidays,
  })
end

test("a book due on a closed day is due on the next open one", function(t)
  t:check_expect(Book.date(book("2024-03-16"):day_due()), "2024-04-01")
  t:check_expect(Book.date(book("2024-03-16", nil, { "2024-04-01" }):day_due()), "2024-04-02")
end)

test("a weekend costs nothing", function(t)
  local due_on_friday = book("2024-03-01")
  t:check_expect(due_on_friday:is_overdue(Book.day("2024-03-17")), false)
  t:check_expect(due_on_friday:compute_fine(Book.day("2024-03-18")), 10)
end)

test("the days overdue are the open days, counted one by one", function(t)
  local holidays = { 20, 22, 22, 23, 30, 51 }
  for taken = 0, 6 do
    local dune, open_days = book(taken, { "Wednesday", "sunday", "sunday" }, holidays), 0
    for today = dune:day_due() + 1, 60 do
      local weekday = Book.weekday(today)
      if weekday ~= "wednesday" and weekday ~= "sunday" and not table.find(holidays, today) then
        open_days = open_days + 1
      end
      t:check_expect(dune:days_overdue(today), open_days)
    end
  end
end)

test("a calendar that makes no sense is an error", function(t)
  t:check_error(function()
    book(0, { "sundy" }):day_due()
  end, "`sundy` is not a day of the week")
  t:check_error(function()
    book(0, { "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday" }):day_due()
  end, "must be open")
end)
