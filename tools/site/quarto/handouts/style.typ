#set par(justify: false)
#set table(stroke: (_, y) => (top: if y > 1 { 0.4pt + gray }))
#show table: set align(left)
// Small enough for a line of 100 characters.
#show raw.where(block: true): set text(size: 7.8pt)
#show raw.where(block: true): set block(fill: luma(243), inset: 5pt, spacing: 6pt)
#show raw.where(block: true, lang: "output"): set block(fill: none, stroke: (left: 1pt + gray))
