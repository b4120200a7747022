import { attemptsOf, fieldNames } from '../reading/extract/fields.ts'
import type { ExtractRules } from '../reading/extract/rules.ts'
import { refuse } from '../request-error.ts'
import { COMPARISONS, comparisonsOf, type Alert, type Condition } from './alert.ts'
import { kindsThatFire } from './conditions.ts'

/** The fields that conditions may name. */
export interface KnownFields {
  names: string[]
  isNumber(field: string): boolean
}

const NUMBERS_IN_PRESETS = new Set(['price', 'listPrice', 'salaryMin', 'salaryMax'])

function checkField(path: string, condition: Condition, known: KnownFields): void {
  const { field } = condition
  const comparisons = comparisonsOf(condition)
  if (field === undefined) {
    if (comparisons[0]) refuse(`${path}.field is required with ${comparisons[0]}. Name the field to compare.`)
    if (!condition.kind) refuse(`${path} is empty. Give kind, trouble, or a field and a comparison.`)
    return
  }
  if (comparisons.length === 0) refuse(`${path} names a field only. Add one of ${COMPARISONS.join(', ')}.`)
  const named = `${path}.field is ${JSON.stringify(field)}`
  if (!known.names.includes(field)) {
    const choice = known.names.length > 0 ? `Fields: ${known.names.join(', ')}.` : 'Add it to extract.fields.'
    refuse(`${named}, which the rules do not read. ${choice}`)
  }
  const numeric = comparisons.find((key) => key !== 'becomes' && key !== 'contains')
  if (numeric && !known.isNumber(field)) {
    refuse(`${named}, but ${numeric} needs one number. Give the field's rule "type": "number", and no "all".`)
  }
}

/** Refuses conditions that could never fire, since nobody would notice the silence. */
export function checkConditions(path: string, when: Condition[], known: KnownFields): void {
  for (const [index, condition] of when.entries()) {
    if (condition.trouble === undefined) checkField(`${path}[${index}]`, condition, known)
    else if (!condition.trouble) refuse(`${path}[${index}].trouble must be true, or left out.`)
    else if (when.length > 1 || Object.keys(condition).length > 1) {
      refuse(`${path} mixes trouble, which is about a run, with conditions on records. Make two alerts.`)
    }
  }
  if (kindsThatFire(when).length === 0) {
    refuse(
      `${path} can never hold: a change has one kind, and only a changed or back record falls or rises. ` +
        'For any of several kinds, give kind as a list.',
    )
  }
}

function readsNumber(rules: ExtractRules, field: string): boolean {
  const rule = new Map(Object.entries(rules.fields ?? {})).get(field)
  if (rule === undefined) return rules.preset !== undefined && NUMBERS_IN_PRESETS.has(field)
  return attemptsOf(rule).some(({ type, all }) => type === 'number' && !all)
}

export function fieldsOf(rules: ExtractRules[]): KnownFields {
  return {
    names: [...new Set(rules.flatMap(fieldNames))],
    isNumber: (field) => rules.some((one) => readsNumber(one, field)),
  }
}

export function checkedAlerts(alerts: Alert[] = [], rules: ExtractRules[]): Alert[] | undefined {
  const known = fieldsOf(rules)
  for (const [index, { when }] of alerts.entries()) checkConditions(`alerts[${index}].when`, when, known)
  return alerts.length > 0 ? alerts : undefined
}
