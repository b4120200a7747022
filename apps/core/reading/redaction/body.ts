import type { Document } from 'domhandler'
import type { RedactionCounts } from '../reading.ts'
import { REDACTION_VERSION } from '../versions.ts'
import type { Removal } from './edits.ts'
import { redactEmails } from './emails.ts'
import type { MarkupRemoval, Targets } from './markup.ts'
import { redactNames } from './names.ts'
import { type People, peopleOf } from './people.ts'
import { redactPhones } from './phones.ts'

export interface RedactedText {
  text: string
  removed: RedactionCounts
  /** The tree of `text`, if one was made on the way. */
  document: Document | null
}

/** What redaction needs to know of a format. Email addresses and phone numbers are found alike in all. */
export interface Redactors {
  redactElements?(text: string, targets: Targets): MarkupRemoval
  redactAuthors?(text: string, people: People): Removal
  redactPersons?(text: string, people?: People): Removal
  /** Takes the place of all the steps, where a match must not run from one value into the next. */
  redactValues?(text: string, version: number): RedactedText
}

function redactElements(text: string, format: Redactors, targets: Targets): MarkupRemoval {
  return format.redactElements?.(text, targets) ?? { text, persons: 0, selected: 0, document: null }
}

/** For a job that keeps personal data, but still names elements to empty. */
export function redactSelected(source: string, format: Redactors, selectors: string[]): RedactedText {
  const { text, selected, document } = redactElements(source, format, { selectors, persons: false })
  return { text, document, removed: { emails: 0, phones: 0, persons: 0, selected } }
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
  const elements = redactElements(source, format, { selectors, persons: true, people })
  const authors = (people && format.redactAuthors?.(elements.text, people)) ?? {
    text: elements.text,
    count: 0,
  }
  const persons = format.redactPersons?.(authors.text, people) ?? { text: authors.text, count: 0 }
  const emails = redactEmails(persons.text, version)
  const phones = redactPhones(emails.text, version)
  const text = people ? redactNames(phones.text, people) : phones.text
  return {
    text,
    removed: {
      emails: emails.count,
      phones: phones.count,
      persons: elements.persons + authors.count + persons.count,
      selected: elements.selected,
    },
    document: text === source ? elements.document : null,
  }
}
