-- Let the contents set the column widths, and let a wide table scroll by itself.
function Table(grid)
  grid.colspecs = grid.colspecs:map(function(spec) return { spec[1] } end)
  return quarto.doc.is_format("typst") and grid or pandoc.Div(grid, { class = "table-responsive" })
end
