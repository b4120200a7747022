import type { RedactionCounts } from '../../client/index.ts'
import { counted } from './numbers.ts'

/** Such as "2 email addresses, 1 phone number". Empty where there is none. */
export function personalDataWords({ emails, phones, persons, selected }: RedactionCounts): string {
  const kinds = [
    emails && counted(emails, 'email address', 'email addresses'),
    phones && counted(phones, 'phone number'),
    persons && counted(persons, 'named person', 'named people'),
    selected && counted(selected, 'chosen element'),
  ]
  return kinds.filter(Boolean).join(', ')
}
