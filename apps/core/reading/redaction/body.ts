import type { Document } from 'domhandler'
import type { RedactionCounts } from '../reading.ts'
import { REDACTION_VERSION } from '../versions.ts'
import { redactEmails } from './emails.ts'
import type { MarkupRemoval, Targets } from './markup.ts'
import { redactNames } from './names.ts'
import { type People, peopleOf } from './people.ts'
import { redactPhones } from './phones.ts'
import { ScannedText } from './scanned-text.ts'

export interface RedactedText {
  text: string
  removed: RedactionCounts
  /** The tree of `text`, if one was made on the way. */
  document: Document | null
}

/**
 * What redaction needs to know of a format. Email addresses and phone numbers are found alike in all.
 * Each step edits the page, and counts what it has removed.
 */
export interface Redactors {
  redactElements?(page: ScannedText, targets: Targets): MarkupRemoval
  redactAuthors?(page: ScannedText, people: People): number
  redactPersons?(page: ScannedText, people?: People): number
  /** Takes the place of all the steps, where a match must not run from one value into the next. */
  redactValues?(text: string, version: number): RedactedText
}

function redactElements(page: ScannedText, format: Redactors, targets: Targets): MarkupRemoval {
  return format.redactElements?.(page, targets) ?? { persons: 0, selected: 0, document: null }
}

/** For a job that keeps personal data, but still names elements to empty. */
export function redactSelected(source: string, format: Redactors, selectors: string[]): RedactedText {
  const page = new ScannedText(source)
  const { selected, document } = redactElements(page, format, { selectors, persons: false })
  return { text: page.text, document, removed: { emails: 0, phones: 0, persons: 0, selected } }
}

/** Elements go first, so that a selector such as `a[href$=".example"]` meets the page as it was sent. */
export function redactBody(
  source: string,
  format: Redactors,
  selectors: string[],
  version: number = REDACTION_VERSION,
): RedactedText {
  if (format.redactValues) return format.redactValues(source, version)
  const people = version >= 2 ? peopleOf(source) : undefined
  const page = new ScannedText(source)
  const { selected, document, ...elements } = redactElements(page, format, {
    selectors,
    persons: true,
    people,
  })
  const authors = (people && format.redactAuthors?.(page, people)) ?? 0
  const persons = elements.persons + authors + (format.redactPersons?.(page, people) ?? 0)
  const emails = redactEmails(page, version)
  const phones = redactPhones(page, version)
  const text = people ? redactNames(page.text, people) : page.text
  return { text, removed: { emails, phones, persons, selected }, document: text === source ? document : null }
}
