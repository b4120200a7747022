import { REDACTION_VERSION } from '../versions.ts'
import { redactEmails } from './emails.ts'
import { redactPhones } from './phones.ts'
import { ScannedText } from './scanned-text.ts'

/** The text without its email addresses and phone numbers. */
export function redactText(text: string): string {
  const scanned = new ScannedText(text)
  redactEmails(scanned, REDACTION_VERSION)
  redactPhones(scanned, REDACTION_VERSION)
  return scanned.text
}
