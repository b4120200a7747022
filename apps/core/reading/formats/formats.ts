import type { Document } from 'domhandler'
import { escapeText } from 'entities'
import type { PageWarning } from '../../jobs/outcomes.ts'
import { withoutJsonSpaces, withoutXmlComments } from '../fingerprint.ts'
import { parseHtml } from '../html/parse.ts'
import { closingEmptyElements } from '../html/xhtml.ts'
import { parseXml } from '../html/xml.ts'
import type { Redactors } from '../redaction/body.ts'
import { redactEmbeddedPersons, redactPersonsOfJson } from '../redaction/json-persons.ts'
import { redactMarkedAuthors } from '../redaction/marked-authors.ts'
import { redactHtmlElements, redactXmlElements } from '../redaction/markup.ts'
import { redactTable } from '../redaction/table.ts'
import { declaringUtf8 } from './charset.ts'
import { parseCsv } from './csv.ts'
import { parseJsonBody } from './json.ts'
import { pdfWarnings } from './pdf/pdf-text.ts'

export type Format = 'html' | 'xml' | 'json' | 'csv' | 'text' | 'pdf'

/** Fields are read from a tree, with selectors, or from a JSON value, with paths. */
type Parser =
  | { parseTree(text: string): Document }
  | { parseValue(text: string, warn?: (warnings: PageWarning[]) => void): unknown }

export type FormatReader = Parser &
  Redactors & {
    /** Repairs the text before anything reads it. */
    prepare?(text: string, contentType: string | undefined): string
    /** Corrects what the text says of its own charset, once redaction has made it UTF-8. */
    declareUtf8?(text: string): string
    /** The text without what means nothing, for its fingerprint. A web page's is made from its tree. */
    withoutNoise?(text: string): string
    /** What the text lacks of the file that it was made from. */
    warningsOf?(text: string, headers: Record<string, string>): PageWarning[]
    /** Its tree is a web page, with links and robots meta tags. */
    isWebPage?: boolean
    /** Its value is a list of rows, whose cells are text as people write it. */
    isTable?: boolean
  }

const PLAIN_TEXT: FormatReader = {
  // Browsers show plain text in a <pre>.
  parseTree: (text) => parseHtml(`<pre>${escapeText(text)}</pre>`),
  redactPersons: redactPersonsOfJson,
}

/** All that differs between the formats of a body. sniff.ts says which one a body has. */
export const FORMATS: Record<Format, FormatReader> = {
  html: {
    prepare: closingEmptyElements,
    parseTree: parseHtml,
    redactElements: redactHtmlElements,
    redactAuthors: redactMarkedAuthors,
    redactPersons: redactEmbeddedPersons,
    declareUtf8: declaringUtf8,
    isWebPage: true,
  },
  xml: {
    parseTree: (text) => parseXml(text) ?? parseHtml(text),
    redactElements: redactXmlElements,
    redactAuthors: redactMarkedAuthors,
    redactPersons: redactEmbeddedPersons,
    declareUtf8: declaringUtf8,
    withoutNoise: withoutXmlComments,
  },
  json: {
    parseValue: parseJsonBody,
    redactPersons: redactPersonsOfJson,
    withoutNoise: withoutJsonSpaces,
  },
  csv: {
    parseValue: parseCsv,
    redactValues: redactTable,
    isTable: true,
  },
  text: PLAIN_TEXT,
  // The text that `pdfAsText` has made of the file.
  pdf: { ...PLAIN_TEXT, warningsOf: pdfWarnings },
}
