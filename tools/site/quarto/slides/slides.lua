-- Deals a lesson out into slides: what is to be seen goes on them, and the prose into their notes.

local stringify = pandoc.utils.stringify

-- Estimated heights in pixels, for text that _fit.html has shrunk to 34 pixels.
local ROOM, GAP, LINE, CODE_LINE, PICTURE = 630, 20, 45, 34, 490
local LINE_LENGTH, CODE_LENGTH, MOST_CODE_LINES = 80, 78, 18

local function lines(text, length)
  local count = 0
  for line in (text .. "\n"):gmatch("(.-)\n") do
    count = count + math.max(1, math.ceil(utf8.len(line) / length))
  end
  return count
end

local function holds(element, kind)
  local found = false
  element:walk({ [kind] = function() found = true end })
  return found
end

local function is_formula(inline)
  return inline.t == "Math" and inline.mathtype == "DisplayMath"
end

local function height(block)
  if holds(block, "Image") then
    return PICTURE
  elseif block.t == "CodeBlock" then
    local length = block.classes:includes("output") and CODE_LENGTH or math.huge
    return 16 + CODE_LINE * lines(block.text, length)
  elseif block.t == "BulletList" or block.t == "OrderedList" then
    local total = 0
    for _, item in ipairs(block.content) do
      total = total + 14 + LINE * lines(stringify(item), LINE_LENGTH)
    end
    return total
  elseif holds(block, "Table") then
    local rows = 1
    block:walk({ Table = function(grid) rows = rows + #grid.bodies[1].body end })
    return 56 * rows
  elseif block.t == "Para" and is_formula(block.content[1]) then
    local _, breaks = block.content[1].text:gsub("\\\\", "")
    return 115 + 55 * breaks
  end
  return LINE * lines(stringify(block), LINE_LENGTH)
end

local function sentences(paragraph)
  local all = pandoc.List({ pandoc.Inlines({}) })
  for _, inline in ipairs(paragraph.content) do
    local last = all[#all]
    local is_gap = inline.t == "Space" or inline.t == "SoftBreak"
    local ending = #last > 0 and last[#last].t ~= "Code" and stringify(last[#last]) or ""
    if is_gap and ending:match("[.?!][)”]*$") then
      all:insert(pandoc.Inlines({}))
    else
      last:insert(inline)
    end
  end
  return all
end

local LOOKS_BACK = pandoc.List({ "That", "This", "These", "Those", "It", "They", "So", "Then" })

-- The sentences that `is_wanted` picks, each with the one before it if it cannot stand alone.
local function excerpt(paragraph, is_wanted)
  local all, kept, is_needed = sentences(paragraph), pandoc.Inlines({}), false
  for index = #all, 1, -1 do
    if is_needed or is_wanted(all, index) then
      kept = all[index] .. { pandoc.Space() } .. kept
      local words = stringify(all[index])
      is_needed = not is_needed and (#words < 40 or LOOKS_BACK:includes(words:match("%a+")))
    end
  end
  return #kept > 0 and pandoc.Para(kept) or nil
end

local function is_last(all, index) return index == #all end

-- Bold marks a definition or a question. A label such as "Predict:" covers its whole paragraph.
local function is_key(all, index)
  for _, sentence in ipairs(all) do
    local first = sentence[1]
    if first and first.t == "Strong" and stringify(first):match(":$") then return true end
  end
  return holds(all[index], "Strong")
end

-- A figure stands in for the code that drew it. Imports and long code are left out, and long
-- output is cut up.
local function cell_blocks(cell)
  local shown = pandoc.List()
  for _, block in ipairs(cell.content) do
    if block.t ~= "CodeBlock" then
      shown:insert(pandoc.Div(block, { class = "picture" }))
    elseif block.classes:includes("output") then
      local rest = block.text .. "\n"
      while rest:match("%S") do
        local piece = rest:match("^" .. ("[^\n]*\n"):rep(MOST_CODE_LINES)) or rest
        shown:insert(pandoc.CodeBlock(piece:sub(1, -2), block.attr))
        rest = rest:sub(#piece + 1)
      end
    elseif not holds(cell, "Image") and lines(block.text, math.huge) <= MOST_CODE_LINES then
      if #cell.content == 1 and block.text:match("^import ") then break end
      shown:insert(block)
    end
  end
  return shown
end

local slides = pandoc.List()
local title, section, slide -- `slide` is nil when the next thing to show must start a new one.
local lead = pandoc.List() -- Paragraphs that wait to share a slide with whatever they introduce.
local unsaid = pandoc.List() -- Prose that is in no slide's notes yet.
local caption -- The last sentence of prose, which leads in to what follows.

local function total_height(blocks)
  local total = 0
  for _, block in ipairs(blocks) do total = total + height(block) + GAP end
  return total - GAP
end

-- Put blocks on one slide if they fit on one, and otherwise on as few as will do.
local function place(blocks)
  if #blocks > 1 and total_height(blocks) > ROOM * 1.1 then
    local last = blocks:remove()
    place(blocks)
    return place(pandoc.List({ last }))
  end
  local together = slide and slide.body .. blocks
  -- A picture leaves room for words, but would be too small beside code or a formula.
  local is_crowded = slide and holds(pandoc.Div(together), "Image")
    and #together:filter(function(block) return block.t ~= "Para" or holds(block, "Math") end) > 1
  if not slide or is_crowded or total_height(together) > ROOM then
    -- Of the prose between two slides, only the last paragraph looks ahead.
    while slide and #unsaid > 1 and not holds(unsaid[1], "Strong") do
      slide.notes:insert(unsaid:remove(1))
    end
    slide = { title = title, body = pandoc.List(), notes = pandoc.List() }
    slides:insert(slide)
  end
  slide.body:extend(blocks)
  slide.notes:extend(unsaid)
  unsaid = pandoc.List()
end

local function show(blocks)
  local is_picture = holds(pandoc.Div(blocks), "Image") -- which has a title of its own
  if #blocks > 0 and #lead == 0 and not is_picture and total_height(blocks) < ROOM - 2 * LINE then
    lead:extend({ caption })
  end
  caption = nil
  -- Words give way rather than part code from its output.
  if #lead > 0 and total_height(lead .. blocks) > ROOM * 1.1 then
    place(lead)
    lead = pandoc.List()
  end
  if #lead + #blocks > 0 then place(lead .. blocks) end
  lead = pandoc.List()
end

local function end_slide()
  -- A section with only prose gets its opening paragraph.
  if not slide and #lead < 2 and #unsaid > 0 and title ~= (slides[#slides] or {}).title then
    local is_opening_key = #lead == 0 or holds(unsaid[1], "Strong")
    lead = pandoc.List({ unsaid[1], not is_opening_key and lead[1] or nil })
  end
  show({})
  if slide then
    slide.notes:extend(unsaid)
    slide, unsaid = nil, pandoc.List()
  end
end

local function add_paragraph(paragraph)
  for index, inline in ipairs(paragraph.content) do
    if is_formula(inline) then
      local before = { table.unpack(paragraph.content, 1, index - 1) }
      local after = { table.unpack(paragraph.content, index + 1) }
      add_paragraph(pandoc.Para(before))
      show({ pandoc.Para(inline) })
      return add_paragraph(pandoc.Para(after))
    end
  end
  if not stringify(paragraph):match("%S") then return end
  -- Waiting words that prose follows were a comment on the slide so far.
  if slide and total_height(slide.body .. lead) <= ROOM * 1.1 then
    slide.body:extend(lead)
    lead = pandoc.List()
  end
  local is_labelled = paragraph.content[1].t == "Strong"
  if is_labelled and slide and stringify(paragraph):match("^%d+%. ") then end_slide() end
  if is_labelled or stringify(title):match("^Exercise") then
    lead:insert(paragraph)
  else
    lead:extend({ excerpt(paragraph, is_key) })
    caption = excerpt(paragraph, is_last)
    unsaid:insert(paragraph)
  end
end

local is_after_exercise = false

local function add(block)
  local classes = block.t == "Div" and block.classes or pandoc.List()
  if is_after_exercise and not classes:includes("exercise") then
    end_slide()
    title = section
  end
  is_after_exercise = classes:includes("exercise")
  if block.t == "Header" then
    end_slide()
    title = block.content
    if not stringify(title):match("^Exercise") then section = title end
  elseif classes:includes("notes") then
    show({})
    local notes = slide and slide.notes or unsaid
    notes:extend(block.content)
  elseif classes:includes("run") then
    show(cell_blocks(block))
  elseif block.t == "Para" and not holds(block, "Image") then
    add_paragraph(block)
  elseif block.t ~= "HorizontalRule" and block.t ~= "RawBlock" then
    show({ holds(block, "Image") and pandoc.Div(block, { class = "picture" }) or block })
  end
end

-- Keeps an inline formula on one line, with the punctuation that follows it.
local function unbroken(inlines)
  for index = #inlines, 1, -1 do
    if inlines[index].t == "Math" and not is_formula(inlines[index]) then
      local mark = inlines[index + 1] and inlines[index + 1].t == "Str" and inlines:remove(index + 1)
      inlines[index] = pandoc.Span({ inlines[index], mark or nil }, { class = "unbroken" })
    end
  end
  return inlines
end

-- The speaker's window lacks KaTeX's styles, so it would show both copies of each formula.
local NOTES_STYLE = pandoc.RawBlock(
  "html", "<style>.speaker-controls-notes .katex-html { display: none }</style>")

function Pandoc(document)
  local opening = pandoc.List()
  section = pandoc.Inlines(stringify(document.meta.title))
  for _, block in ipairs(document.blocks) do
    -- Until the first heading or figure there is only the lesson's question, and its set-up.
    if not title and (block.t == "Header" or holds(block, "Image")) then title = section end
    if title then
      add(block)
    elseif block.t == "Para" then
      opening:insert(stringify(block))
      document.meta.subtitle = document.meta.subtitle or block.content
    end
  end
  end_slide()

  document.meta["title-slide-attributes"] = { ["data-notes"] = table.concat(opening, "\n\n") }
  document.blocks = pandoc.Blocks({})
  for number, made in ipairs(slides) do
    document.blocks:extend({
      pandoc.Header(2, made.title, { id = "slide-" .. number }),
      pandoc.Div(made.body, { class = "slide-body" }):walk({ Inlines = unbroken }),
      #made.notes > 0 and pandoc.Div(made.notes .. { NOTES_STYLE }, { class = "notes" }) or nil,
    })
  end
  return document
end
