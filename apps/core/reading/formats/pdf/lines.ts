/** A bit of text on a page. `x` runs along its line and `y` up the page, however the text is turned. */
export interface Piece {
  text: string
  x: number
  y: number
  width: number
  size: number
  /** In degrees. */
  angle: number
  /** `ltr`, `rtl` or, for vertical writing, `ttb`. */
  direction: string
}

/** Pieces on one baseline that were drawn one after the other. */
type Run = [Piece, ...Piece[]]

/** These three are in font sizes. */
const SAME_LINE = 0.5
const WORD_GAP = 0.15
const PARAGRAPH_GAP = 1.9
/** A page has columns if this many of its lines are made of long runs that were drawn apart. */
const COLUMN_LINES = 2
const LONG_RUN = 20

function isLevel(one: Piece, other: Piece): boolean {
  return Math.abs(one.y - other.y) < SAME_LINE * Math.max(one.size, other.size)
}

function lengthOf(pieces: Piece[]): number {
  return pieces.reduce((sum, { text }) => sum + text.length, 0)
}

/** Splits a list wherever an item does not belong with the first of its group. */
function groups<Item>(items: Item[], belongs: (first: Item, item: Item) => boolean): [Item, ...Item[]][] {
  const found: [Item, ...Item[]][] = []
  for (const item of items) {
    const last = found.at(-1)
    if (last && belongs(last[0], item)) last.push(item)
    else found.push([item])
  }
  return found
}

function isProse(run: Run): boolean {
  return lengthOf(run) >= LONG_RUN && !run.at(-1)!.text.endsWith(':')
}

/**
 * Lines from the top down, since forms and reports often draw their labels first and their values later.
 * A page in columns keeps the order in which it was drawn, which is how its author's program read it.
 */
function linesOf(pieces: Piece[], fields: Piece[]): Piece[][] {
  const runs = groups(pieces, isLevel)
  const fieldRuns = new Set(fields.map((field): Run => [field]))
  const downwards = [...runs, ...fieldRuns].toSorted((one, other) => other[0].y - one[0].y)
  const rows = groups(downwards, (first, run) => isLevel(first[0], run[0]))
  const sideBySide = rows.filter((row) => row.filter((run) => !fieldRuns.has(run) && isProse(run)).length > 1)
  if (sideBySide.length < COLUMN_LINES) return rows.map((row) => row.flat())

  const alone: Run[] = []
  for (const row of rows) {
    const leftwards = row.toSorted((one, other) => other[0].x - one[0].x)
    for (const field of row.filter((run) => fieldRuns.has(run))) {
      const label = leftwards.find((run) => !fieldRuns.has(run) && run[0].x <= field[0].x)
      if (label) label.push(field[0])
      else alone.push(field)
    }
  }
  return [...runs, ...alone]
}

function textOfLine(line: Piece[]): string {
  const isRightToLeft = lengthOf(line.filter(({ direction }) => direction === 'rtl')) > lengthOf(line) / 2
  let text = ''
  let last: Piece | undefined
  for (const piece of line.toSorted((one, other) => (isRightToLeft ? other.x - one.x : one.x - other.x))) {
    if (last) {
      // Bold type is sometimes made by drawing the text twice.
      if (piece.text === last.text && Math.abs(piece.x - last.x) < piece.width / piece.text.length / 3)
        continue
      const gap = isRightToLeft ? last.x - piece.x - piece.width : piece.x - last.x - last.width
      if (gap > WORD_GAP * Math.min(piece.size, last.size) || gap < -piece.size) text += ' '
    }
    text += piece.text
    last = piece
  }
  return text
}

function textOfLines(lines: Piece[][]): string {
  return lines
    .map((line, index) => {
      const [piece, above] = [line[0]!, lines[index - 1]?.[0]]
      const isApart = above && Math.abs(above.y - piece.y) > PARAGRAPH_GAP * Math.max(above.size, piece.size)
      return (isApart ? '\n' : '') + textOfLine(line)
    })
    .join('\n')
}

/** A page's text in reading order. Text at another angle than most, such as a stamp in the margin, comes last. */
export function textOfPage(pieces: Piece[], fields: Piece[]): string {
  const across = pieces.filter(({ direction }) => direction !== 'ttb')
  const angles = new Set([...across, ...fields].map(({ angle }) => angle))
  const parts = [...angles].map((angle) => {
    const isTurnedSo = (piece: Piece): boolean => piece.angle === angle
    return textOfLines(linesOf(across.filter(isTurnedSo), fields.filter(isTurnedSo)))
  })
  const vertical = groups(
    pieces.filter(({ direction }) => direction === 'ttb'),
    (first, piece) => Math.abs(first.x - piece.x) < first.size * SAME_LINE,
  )
  parts.push(vertical.map((line) => line.map(({ text }) => text).join('')).join('\n'))
  return parts
    .toSorted((one, other) => other.length - one.length)
    .join('\n\n')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .trim()
}
