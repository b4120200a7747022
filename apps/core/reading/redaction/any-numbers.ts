import { PHONE_MARK, type Removal } from './edits.ts'

/** Seven digits or more, with what is written between them. */
const NUMBER = /[+(]{0,2}\d(?:[ \u00a0.()/\u2010-\u2013-]{0,3}\d){6,40}/g
const DATE_OR_AMOUNT =
  /^(?:(?:19|20)\d\d-\d\d-\d\d(?: \d\d)?|\d\d?([./-])\d\d?\1(?:19|20)\d\d(?: \d\d?)?|\d+\.\d\d)$/

/** For a value that is known to hold phone numbers, in whatever form. */
export function redactAnyNumbers(source: string): Removal {
  let count = 0
  const text = source.replace(NUMBER, (number) => {
    if (DATE_OR_AMOUNT.test(number)) return number
    count++
    return PHONE_MARK
  })
  return { text, count }
}
