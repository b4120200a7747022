import { isUtf8 } from 'node:buffer'
import iconv from 'iconv-lite'
import { UsageError } from '../exit-codes.ts'

const MARKS = [
  ['\xff\xfe\0\0', 'utf-32le'],
  ['\0\0\xfe\xff', 'utf-32be'],
  ['\xff\xfe', 'utf-16le'],
  ['\xfe\xff', 'utf-16be'],
] as const

const NOT_TEXT = [
  [
    'PK\x03\x04',
    'a workbook (.xlsx, .ods, .numbers) or a zip archive. Save the sheet as CSV, and give that file',
  ],
  ['\xd0\xcf\x11\xe0', 'an Excel or Word file. Save it as CSV or plain text, and give that file'],
  ['\x1f\x8b', 'compressed. Unpack it first: gunzip -c FILE | treadlight crawl --urls -'],
  ['%PDF-', 'a PDF. Copy its URLs into a text file, one to a line'],
  ['{\\rtf', 'rich text. Save it as plain text (in TextEdit: Format, Make Plain Text)'],
] as const

const MOST_STRAY_CONTROLS = 8

/** URLs are nearly all ASCII, so in UTF-16 every other byte is zero. */
function unmarkedUtf16(bytes: Buffer): string | undefined {
  const head = bytes.subarray(0, 4096)
  const zerosAt = (parity: number): number =>
    head.filter((byte, index) => byte === 0 && index % 2 === parity).length
  const [even, odd] = [zerosAt(0), zerosAt(1)]
  if (Math.abs(even - odd) <= head.length / 5) return undefined
  return odd > even ? 'utf-16le' : 'utf-16be'
}

/** Line by line, since a file may have been joined from several. */
function decodeBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  return bytes.toString('latin1').replaceAll(/[^\r\n]+/g, (line) => {
    const lineBytes = Buffer.from(line, 'latin1')
    return isUtf8(lineBytes) ? lineBytes.toString() : iconv.decode(lineBytes, 'windows-1252')
  })
}

/** The text of a file in whatever encoding an editor or a spreadsheet gave it, with "\n" for line ends. */
export function decodeText(bytes: Buffer, name: string): string {
  const start = bytes.toString('latin1', 0, 8)
  const kind = NOT_TEXT.find(([signature]) => start.startsWith(signature))?.[1]
  if (kind) throw new UsageError(`${name} is ${kind}.`)
  const encoding = MARKS.find(([mark]) => start.startsWith(mark))?.[1] ?? unmarkedUtf16(bytes)
  const text = encoding
    ? iconv.decode(bytes, encoding)
    : decodeBytes(bytes.subarray(start.startsWith('\xef\xbb\xbf') ? 3 : 0))
  const controls = text.slice(0, 4096).match(/[\0-\x08]/g) ?? []
  if (controls.length > MOST_STRAY_CONTROLS) {
    throw new UsageError(`${name} is not a text file. Save it as CSV or plain text.`)
  }
  // Colour codes come from `grep --color`, and Ctrl-Z ends a file that DOS tools have joined.
  return text.replaceAll(/\x1b\[[\d;]*[mK]|[\0\uFEFF\x1a]/g, '').replaceAll(/\r\r?\n|[\r\u0085\u2028]/g, '\n')
}
