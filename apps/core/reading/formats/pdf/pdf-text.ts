import type { PageWarning } from '../../../jobs/outcomes.ts'
import { ORIGINAL_FORMAT } from '../sniff.ts'
import { someOf } from '../some-of.ts'

const LACKS = {
  damaged: 'The PDF is damaged, so some of its text may be missing.',
  cmap: 'Some text is missing: its font needs a character map (CMap) that the PDF does not include.',
  xfa: 'The PDF is an XFA form, whose content is not read.',
}

export type Lack = keyof typeof LACKS

export interface PdfText {
  pages: string[]
  lacks: Lack[]
}

const PAGE_BREAK = '\n\f\n'
const LACKS_HEADER = 'x-treadlight-text-lacks'
/** A formula or a bullet may have a few. */
const MOST_UNKNOWN_SHARE = 0.02

/** A PDF's text as a file, with headers from which a later reading gives the same warnings. */
export function textFileOf(
  { pages, lacks }: PdfText,
  pdfHeaders: Record<string, string>,
): { bytes: Uint8Array; headers: Record<string, string> } {
  const headers = {
    ...pdfHeaders,
    'content-type': 'text/plain; charset=utf-8',
    [ORIGINAL_FORMAT]: 'pdf',
    ...(lacks.length > 0 && { [LACKS_HEADER]: lacks.join(', ') }),
  }
  return { bytes: Buffer.from(`${pages.join(PAGE_BREAK)}\n`), headers }
}

export function pdfWarnings(text: string, headers: Record<string, string>): PageWarning[] {
  const warnings = Object.entries(LACKS)
    .filter(([lack]) => headers[LACKS_HEADER]?.includes(lack))
    .map(([, message]): PageWarning => ({ code: 'not_whole', message }))
  const pages = text.split(PAGE_BREAK)
  const numbersOf = (test: (page: string) => boolean): number[] =>
    pages.flatMap((page, index) => (test(page) ? index + 1 : []))

  const garbled = numbersOf((page) => page.split('\ufffd').length - 1 > page.length * MOST_UNKNOWN_SHARE)
  if (garbled.length > 0) {
    const message = `A font does not say which characters it draws, on ${someOf('page', garbled)}.`
    warnings.push({ code: 'not_whole', message })
  }
  const empty = numbersOf((page) => page.trim() === '')
  if (empty.length > 0) {
    const where = empty.length < pages.length ? ` on ${someOf('page', empty)}` : ''
    const message = `The PDF has no text${where}. It may be scanned, and text in images is not read.`
    warnings.push({ code: 'no_text', message })
  }
  return warnings
}
