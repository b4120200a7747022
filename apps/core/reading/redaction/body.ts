import type { Document } from 'domhandler'
import type { RedactionCounts } from '../reading.ts'
import type { TextFormat } from '../formats/sniff.ts'
import { redactEmails } from './emails.ts'
import { redactEmbeddedPersons, redactJsonPersons } from './json-persons.ts'
import { type MarkupRemoval, redactHtmlElements, redactXmlElements, type Targets } from './markup.ts'
import { redactPhones } from './phones.ts'

export interface RedactedText {
  text: string
  removed: RedactionCounts
  /** The tree of `text`, if one was made on the way. */
  document: Document | null
}

function redactElements(text: string, format: TextFormat, targets: Targets): MarkupRemoval {
  if (format === 'html') return redactHtmlElements(text, targets)
  if (format === 'xml') return redactXmlElements(text, targets)
  return { text, persons: 0, selected: 0, document: null }
}

/** For a job that keeps personal data, but still names elements to empty. */
export function redactSelected(source: string, format: TextFormat, selectors: string[]): RedactedText {
  const { text, selected, document } = redactElements(source, format, { selectors, persons: false })
  return { text, document, removed: { emails: 0, phones: 0, persons: 0, selected } }
}

/** Elements go first, so that a selector such as `a[href$=".example"]` meets the page as it was sent. */
export function redactBody(source: string, format: TextFormat, selectors: string[]): RedactedText {
  const elements = redactElements(source, format, { selectors, persons: true })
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
