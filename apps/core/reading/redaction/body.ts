import type { Document } from 'domhandler'
import type { RedactionCounts } from '../reading.ts'
import type { TextFormat } from '../sniff.ts'
import { redactEmails } from './emails.ts'
import { redactEmbeddedPersons, redactJsonPersons } from './json-persons.ts'
import { type MarkupRemoval, redactHtmlElements, redactXmlElements } from './markup.ts'
import { redactPhones } from './phones.ts'

export interface RedactedText {
  text: string
  removed: RedactionCounts
  /** The tree of `text`, if one was made on the way. */
  document: Document | null
}

function redactElements(text: string, format: TextFormat, selectors: string[]): MarkupRemoval {
  if (format === 'html') return redactHtmlElements(text, selectors)
  if (format === 'xml') return redactXmlElements(text, selectors)
  return { text, persons: 0, selected: 0, document: null }
}

/** Elements go first, so that a selector such as `a[href$=".example"]` meets the page as it was sent. */
export function redactBody(source: string, format: TextFormat, selectors: string[]): RedactedText {
  const elements = redactElements(source, format, selectors)
  const isMarkup = format === 'html' || format === 'xml'
  const persons = isMarkup ? redactEmbeddedPersons(elements.text) : redactJsonPersons(elements.text)
  const emails = redactEmails(persons.text)
  const phones = redactPhones(emails.text)
  return {
    text: phones.text,
    removed: {
      emails: emails.count,
      phones: phones.count,
      persons: elements.persons + persons.count,
      selected: elements.selected,
    },
    document: phones.text === source ? elements.document : null,
  }
}
