import { extractRecords } from '../../../../apps/core/reading/extract/records.ts'
import { parseHtml } from '../../../../apps/core/reading/html/parse.ts'

const PAGE_URL = 'https://shop.example/kitchen/kettle'

export const block = (data) =>
  `<script type="application/ld+json">${typeof data === 'string' ? data : JSON.stringify(data)}</script>`

/** The records and the warnings. */
export const extraction = (html, rules, { url = PAGE_URL, language = null } = {}) =>
  extractRecords({ kind: 'html', document: parseHtml(html), url, baseUrl: url, language }, rules)

export const fromHtml = (html, rules, options?) => extraction(html, rules, options).records

export const fromJson = (value, rules) =>
  extractRecords({ kind: 'json', value, url: PAGE_URL, language: null }, rules).records

/** The value of one rule on a page. */
export const field = (html, rule, locale?) => fromHtml(html, { fields: { value: rule }, locale })[0].value
