import { receiveBody, sentCharset } from '../formats/body.ts'
import { readForms } from '../navigation/forms.ts'
import type { Pager, Paginate, Step, Submission } from '../navigation/navigation.ts'
import { nextPage, reportsError } from '../navigation/pager.ts'
import { refused } from '../navigation/refusals.ts'
import { submitStep } from '../navigation/submit.ts'
import { readTotal, totalIn } from '../navigation/total.ts'
import type { ReadFailure, ReceivedPage } from '../reading.ts'
import { failure } from './operations.ts'

export interface PagerOptions {
  locale?: string
  productToken: string
}

// Both read the page before redaction, which could change a token or a cursor.

export function submitForm(page: ReceivedPage, step: Step): Submission | ReadFailure {
  try {
    const body = receiveBody(page)
    if (!body.format?.isWebPage)
      return refused('form_not_found', 'The answer is not a web page, so it has no form.')
    return submitStep(readForms(body.text, page.url, sentCharset(body)), step)
  } catch (error) {
    return failure(error)
  }
}

export function readPager(
  page: ReceivedPage,
  paginate: Paginate,
  { locale, productToken }: PagerOptions,
): Pager | ReadFailure {
  try {
    const body = receiveBody(page)
    const next = nextPage(body, page.url, paginate, productToken)
    const isError = reportsError(body) || undefined
    if (paginate === true) return { kind: 'pager', next, total: null, isError }
    const header = paginate.totalHeader && page.headers[paginate.totalHeader.trim().toLowerCase()]
    const inHeader = typeof header === 'string' ? totalIn(header) : null
    const total =
      inHeader ?? (paginate.total === undefined ? null : readTotal(body, page.url, paginate.total, locale))
    return { kind: 'pager', next, total, isError }
  } catch (error) {
    return failure(error)
  }
}
