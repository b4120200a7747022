import { REDACTION_VERSION } from '../versions.ts'
import { redactEmails } from './emails.ts'
import { redactPhones } from './phones.ts'

/** The text without its email addresses and phone numbers. */
export function redactText(text: string): string {
  return redactPhones(redactEmails(text, REDACTION_VERSION).text, REDACTION_VERSION).text
}
