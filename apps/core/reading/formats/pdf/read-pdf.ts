import { isMainThread } from 'node:worker_threads'
import { getDocument, PermissionFlag, VerbosityLevel } from 'unpdf/pdfjs'
import { asBuffer } from '../../../text.ts'
import { textOfPage } from './lines.ts'
import { withByteLimit } from './memory.ts'
import type { Lack, PdfText } from './pdf-text.ts'
import { drawnPieces, filledPieces } from './pieces.ts'

// A damaged file can leave one of PDF.js's own promises rejected and unhandled. That would end the reading thread,
// perhaps during another page. The promises that we await still reject.
if (!isMainThread) process.on('unhandledRejection', () => {})

class Refused extends Error {}

function breaksOff(bytes: Uint8Array): boolean {
  return asBuffer(bytes).lastIndexOf('%%EOF') < asBuffer(bytes).lastIndexOf('endobj')
}

async function readPages(bytes: Uint8Array, stopAtErrors: boolean): Promise<PdfText> {
  const lacks = new Set<Lack>(stopAtErrors ? [] : ['damaged'])
  const task = getDocument({
    // A copy, since PDF.js takes the buffer away from its owner.
    data: new Uint8Array(bytes),
    stopAtErrors,
    verbosity: VerbosityLevel.ERRORS,
    isEvalSupported: false,
    disableFontFace: true,
    useSystemFonts: true,
    useWasm: false,
    useWorkerFetch: false,
    // All that PDF.js would load from a file or a URL is asked of this class.
    BinaryDataFactory: class {
      fetch({ kind }: { kind: string }): Promise<never> {
        if (kind === 'cMapUrl') lacks.add('cmap')
        return Promise.reject(new Error('Nothing is loaded for a PDF.'))
      }
    },
  })
  try {
    const pdf = await task.promise
    if ((await pdf.getPermissions())?.includes(PermissionFlag.COPY) === false)
      throw new Refused('it is an encrypted PDF whose permissions forbid copying its text.')
    const { info } = await pdf.getMetadata()
    if (Reflect.get(info, 'IsXFAPresent') && !Reflect.get(info, 'IsAcroFormPresent')) lacks.add('xfa')

    const pages: string[] = []
    for (let number = 1; number <= pdf.numPages; number++) {
      try {
        const page = await pdf.getPage(number)
        pages.push(textOfPage(await drawnPieces(page), await filledPieces(page)))
        page.cleanup()
      } catch (error) {
        if (stopAtErrors) throw error
        pages.push('')
      }
    }
    if (breaksOff(bytes)) lacks.add('damaged')
    if (lacks.has('damaged') && !pages.some(Boolean)) throw new Error('No page has text that can be read.')
    return { pages, lacks: [...lacks] }
  } finally {
    await task.destroy()
  }
}

/** PDF.js either stops at damage or passes it in silence, so it takes a second reading to keep the rest and say so. */
async function readDespiteDamage(bytes: Uint8Array): Promise<PdfText> {
  try {
    return await readPages(bytes, true)
  } catch (error) {
    if (error instanceof Refused) throw error
    if (error instanceof Error && error.name === 'PasswordException')
      throw new Refused('it is an encrypted PDF that needs a password, and we never try one.')
    return readPages(bytes, false).catch((cause: Error) => {
      throw cause instanceof Refused ? cause : new Error(`it is a damaged PDF. ${cause.message}`)
    })
  }
}

export function readPdf(bytes: Uint8Array): Promise<PdfText> {
  return withByteLimit(() => readDespiteDamage(bytes))
}
