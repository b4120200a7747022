import type { PDFPageProxy } from 'unpdf/pdfjs'
import type { Piece } from './lines.ts'

/** What we use of PDF.js's untyped annotations. */
interface Annotation {
  subtype: string
  rect: [number, number, number, number]
  rotation?: number
  hidden?: boolean
  fieldType?: string
  fieldValue?: string | string[] | null
  password?: boolean
  checkBox?: boolean
  radioButton?: boolean
  exportValue?: string
  buttonValue?: string
  options?: { exportValue: string; displayValue: string }[]
  contentsObj?: { str: string }
}

/** A font with no table of its characters gives control codes. */
const UNKNOWN_CHARACTER = /[\0-\x08\x0e-\x1f\x7f-\x9f]/g
/** A scan's recognised lines are each a little askew. */
const ANGLE_STEP = 15
const FIELD_SIZE = 12

function tidy(text: string): string {
  return text.replace(UNKNOWN_CHARACTER, '\ufffd').toWellFormed()
}

function turned(x: number, y: number, degrees: number): Pick<Piece, 'x' | 'y' | 'angle'> {
  const angle = (Math.round(degrees / ANGLE_STEP) * ANGLE_STEP + 360) % 360
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)]
  return { x: x * cos + y * sin, y: y * cos - x * sin, angle }
}

export async function drawnPieces(page: PDFPageProxy): Promise<Piece[]> {
  const { items } = await page.getTextContent()
  return items.flatMap((item): Piece | [] => {
    if (!('str' in item) || item.str.trim() === '') return []
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0]: number[] = item.transform
    const place = turned(x, y, (Math.atan2(b, a) * 180) / Math.PI)
    return { text: tidy(item.str), ...place, width: item.width, size: Math.hypot(c, d), direction: item.dir }
  })
}

function shownValue(annotation: Annotation): string {
  const { subtype, fieldType, fieldValue, options } = annotation
  if (annotation.hidden || annotation.password) return ''
  if (subtype === 'FreeText') return annotation.contentsObj?.str ?? ''
  if (annotation.checkBox || annotation.radioButton) {
    const chosen = annotation.exportValue ?? annotation.buttonValue
    return fieldValue === chosen && chosen !== 'Off' ? '[x]' : '[ ]'
  }
  if (fieldType !== 'Tx' && fieldType !== 'Ch') return ''
  return [fieldValue ?? []]
    .flat()
    .map((value) => options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value)
    .join(', ')
}

/** What was filled into a form's fields or typed over the page. It is no part of the page's own text. */
export async function filledPieces(page: PDFPageProxy): Promise<Piece[]> {
  const annotations: Annotation[] = await page.getAnnotations()
  return annotations.flatMap((annotation): Piece | [] => {
    const value = shownValue(annotation).replace(/\r\n?/g, '\n').trim()
    if (value === '') return []
    const { rect, rotation = 0 } = annotation
    const [one, other] = [turned(rect[0], rect[1], rotation), turned(rect[2], rect[3], rotation)]
    const height = Math.abs(one.y - other.y)
    // One line stands in the middle of its box, and several start at the top.
    const middle = Math.max(one.y, other.y) - (height > 3 * FIELD_SIZE ? FIELD_SIZE : height) / 2
    return {
      text: ` ${tidy(value)} `,
      x: Math.min(one.x, other.x),
      y: middle - FIELD_SIZE / 3,
      angle: one.angle,
      width: Math.abs(one.x - other.x),
      size: FIELD_SIZE,
      direction: 'ltr',
    }
  })
}
