// How documents look. `data.json` holds one part's values, which are only ever shown as text.
#let data = json("data.json")
#let chinese = ("Noto Serif CJK SC", "Noto Sans CJK SC", "WenQuanYi Micro Hei")
#let faint = luma(90)
#let rule = 0.5pt + luma(170)

// Pandoc's output calls this.
#let horizontalrule = line(length: 100%, stroke: rule)

#let breaks-within(formula, width) = measure(formula, width: width).height > 1.5 * measure(formula).height

// A long formula in a line of text. A piece that is wider than the page, and cannot be broken, is made smaller.
#let in-pieces(..pieces) = context pieces.pos().map(math.equation).map(piece => {
  let share = 160mm / calc.max(measure(piece).width, 1pt)
  if share >= 1 or breaks-within(piece, 160mm) { piece } else { text(1em * share, piece) }
}).join(text(0.7em, " "))

// A displayed formula that is wider than its line is broken at its operators, or else made smaller.
#let displayed(body) = layout(room => {
  set par(justify: false)
  let formula = math.equation(block: true, body)
  let share = room.width / calc.max(measure(formula).width, 1pt)
  let flowing = math.equation(math.display(body))
  let breaks = breaks-within(flowing, room.width)
  block(width: 100%, {
    if share >= 1 { formula } else if share < 0.8 and breaks { align(center, flowing) } else { text(0.99em * share, formula) }
  })
})

// An array. Each cell has its body, its alignment and its rules.
#let cells(columns, frame, ..all) = box(stroke: frame, baseline: 50% - 0.25em, grid(
  columns: columns,
  ..all.pos().map(((body, side, rules, inset)) => grid.cell(
    align: side + horizon, stroke: rules, inset: (y: 0.35em, ..inset), box(math.equation(block: true, body)),
  )),
))

#let listing(value) = table(
  columns: value.headings.len(),
  align: left,
  table.header(..value.headings.map(strong)),
  ..value.rows.map(row => row.enumerate().map(((column, cell)) => {
    if column in value.code_columns { cell.split(" ").map(word => box(raw(word))).join(" ") } else { cell }
  })).flatten(),
)

#let field = data.at("fields", default: (:)).pairs().map(((name, value)) => {
  (name, if type(value) == str { [#value] } else { listing(value) })
}).to-dict()

#let common(body) = {
  set document(date: datetime.today())
  set page(paper: "a4", margin: (x: 22mm, y: 22mm), footer: context {
    set text(9pt, faint)
    grid(columns: (1fr, auto), gutter: 1em, data.footer, str(here().page() + data.first_page - 1))
  })
  set text(11pt, font: ("Libertinus Serif", ..chinese), lang: data.language)
  set smartquote(enabled: false)
  set par(justify: true)
  set table(stroke: (x, y) => (bottom: rule), inset: (x: 7pt, y: 5pt))
  show table: set par(justify: false)
  set figure(numbering: none)
  show figure: set block(breakable: true)
  show math.equation: set text(font: ("New Computer Modern Math", ..chinese))
  show raw: set text(font: ("DejaVu Sans Mono", "Noto Sans Mono CJK SC", ..chinese))
  show heading: set block(above: 1.3em, below: 0.8em)
  body
}

#let sheet(body) = common({
  show heading.where(level: 1): set text(20pt)
  body
})

#let cover(body) = common({
  set page(footer: none)
  set align(center)
  set par(justify: false)
  set text(13pt)
  show heading.where(level: 1): set text(30pt)
  show heading.where(level: 2): set text(20pt)
  show table: set block(above: 3em, below: 3em)
  v(1fr)
  body
  v(2fr)
})

// A line with no blank in it is cut where it would leave its cell.
#let verbatim(content, width) = {
  let lines = content.trim("\n", at: end).split("\n").map(line => {
    line.replace(regex("\S{" + str(width + 1) + ",}"), run => run.text.clusters().chunks(width).map(array.join).join("\n"))
  })
  raw(lines.join("\n"), block: true)
}

#let sample(texts) = block(
  above: 1.2em,
  breakable: texts.values().any(each => each.len() > 600 or each.split("\n").len() > 20),
  table(
    columns: (1fr,) * texts.len(),
    stroke: rule,
    fill: (x, y) => if y == 0 { luma(243) },
    table.header(..texts.keys().map(heading => text(9.5pt, strong(heading)))),
    ..texts.values().map(each => verbatim(each, calc.floor(82 / texts.len()))),
  ),
)

#let problem(body) = common({
  align(center, {
    set par(justify: false, spacing: 0.9em)
    par(text(12pt, faint, data.label))
    par(text(20pt, strong(data.title)))
    par(text(10pt, data.details.map(box).join(h(1.5em))))
  })
  horizontalrule
  show heading: set text(13pt)
  emph(data.note)
  body
  data.samples.map(sample).join()
})
