local function wrapped(opening, blocks)
  return { pandoc.RawBlock("typst", opening .. "[") } .. pandoc.Blocks(blocks)
    .. { pandoc.RawBlock("typst", "]") }
end

function Div(div)
  if div.classes:includes("exercise") then
    div.content:insert(pandoc.RawBlock("typst", "#block(width: 100%, height: 24mm, stroke: 0.4pt + gray)"))
    return wrapped("#block(breakable: false)", div.content)
  end
end

-- A PDF travels alone, so only links to the web would work.
function Link(link)
  return link.target:match("^https?:") and link or link.content
end
