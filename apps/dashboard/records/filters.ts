import { isMoney } from '../charts/steps.ts'
import { fieldTitle, inWords } from './record-words.ts'

export const STATES = { present: 'Present', gone: 'Gone', unwatched: 'Unwatched', all: 'All' }

export const COMPARISONS: Record<string, string> = {
  '=': 'is',
  '!=': 'is not',
  '<': 'is less than',
  '<=': 'is at most',
  '>': 'is more than',
  '>=': 'is at least',
}

export const MOST_CONDITIONS = 20
const MOST_SEARCHED = 200

/** The query of the list and of its exports. */
export interface Filters {
  state: keyof typeof STATES
  search?: string
  host?: string
  where: string[]
  sort?: string
  at?: string
}

/** The last moment of a day in the browser's time zone. */
export function endOfDay(day: string): string | undefined {
  const end = new Date(`${day}T23:59:59.999`)
  return /^\d{4}-\d\d-\d\d$/.test(day) && end.getDate() === Number(day.slice(8))
    ? end.toISOString()
    : undefined
}

/** A long URL is printed with an ellipsis, which is copied with it. */
export function searched(typed: string, most = MOST_SEARCHED): string | undefined {
  return typed.trim().replace(/…$/, '').slice(0, most).toWellFormed() || undefined
}

export function filtersIn(query: URLSearchParams, fields: string[]): Omit<Filters, 'state' | 'search'> {
  const sorts = [...fields, 'host', 'changedAt'].flatMap((field) => [field, `-${field}`])
  return {
    host: query.get('host') || undefined,
    where: [...new Set(query.getAll('where'))],
    sort: sorts.find((sort) => sort === query.get('sort')),
    at: endOfDay(query.get('at') ?? ''),
  }
}

export function partsOf(condition: string): { field: string; operator: string; value: string } {
  const [, field = '', operator = '', value = ''] = /^(.+?)\s*([!<>]=|[<=>])\s*(.*)$/s.exec(condition) ?? []
  return { field, operator, value }
}

/** Whether the list is sorted or filtered by an amount of money, which the API takes as a plain number. */
export function comparesMoney({ sort = '', where }: Pick<Filters, 'sort' | 'where'>): boolean {
  const compared = where.map(partsOf).filter(({ value }) => value !== '')
  return isMoney(sort) || compared.some(({ field }) => isMoney(field))
}

/** `price<20` as "Price is less than 20". One that the series cannot take stays as it is, and the API says why. */
export function conditionWords(condition: string, fields: string[]): string {
  const { field, operator, value } = partsOf(condition)
  if (!fields.includes(field)) return condition
  const shown = field === 'availability' ? inWords(value) : value
  return `${fieldTitle(field)} ${COMPARISONS[operator]} ${shown || 'empty'}`
}
