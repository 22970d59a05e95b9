local WRITING_ROOM = "#block(width: 100%, height: 24mm, stroke: 0.4pt + gray)"

local function typst(code) return pandoc.RawBlock("typst", code) end

-- A cell stays on one page with its output, unless it is too long for that.
function Div(div)
  if not div.classes:includes("run") then return nil end
  local lines = 0
  div:walk({ CodeBlock = function(code) lines = lines + select(2, code.text:gsub("\n", "")) end })
  if div.classes:includes("exercise") then div.content:insert(typst(WRITING_ROOM)) end
  div.content:insert(1, typst(("#block(breakable: %s)["):format(lines > 25)))
  div.content:insert(typst("]"))
  return div.content
end

-- A paragraph stays on the page of the cell or list that it introduces.
function Blocks(blocks)
  local result = pandoc.Blocks({})
  for index, block in ipairs(blocks) do
    local following = blocks[index + 1] and blocks[index + 1].t or ""
    if block.t == "Para" and (following == "RawBlock" or following:match("List$")) then
      result:extend({ typst("#block(width: 100%, sticky: true)["), block, typst("]") })
    else
      result:insert(block)
    end
  end
  return result
end

-- Typst would take a quiz option such as "699." for the number of a list.
function OrderedList(list)
  return list:walk({
    Plain = function(item)
      item.content:insert(1, pandoc.RawInline("typst", "#[];"))
      return item
    end,
  })
end

-- Typst sizes brackets by itself, and spaces them badly when they are sized for it.
function Math(formula)
  formula.text = formula.text:gsub("\\[Bb]igg?[lr]?([%(%)%[%]])", "%1")
  return formula
end

-- A PDF travels alone, so only links to the web would work.
function Link(link)
  return link.target:match("^https?:") and link or link.content
end
