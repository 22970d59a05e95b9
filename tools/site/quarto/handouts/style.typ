#set par(justify: false)
#set table(stroke: (y: 0.4pt + gray))
#show table: set align(left)
// Small enough for a line of 100 characters.
#show raw.where(block: true): set text(size: 7.8pt)
