format:
  typst:
    papersize: a4
    margin: { x: 18mm, y: 20mm }
    fontsize: 11pt
    # PDF/A forbids missing glyphs, so a character that no font has stops the build.
    pdf-standard: a-2b
    syntax-highlighting: idiomatic
    filters: [handouts.lua]
    include-before-body: style.typ
