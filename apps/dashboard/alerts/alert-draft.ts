import { v4 as uuid } from 'uuid'
import type { Alert, AlertCondition } from '../../client/index.ts'
import {
  comparing,
  conditionDraftsOf,
  conditionOf,
  EVENTS,
  KINDS,
  sentenceOf,
  testsFor,
  type AlertField,
  type ConditionDraft,
  type Kind,
} from './condition-draft.ts'

export const MOST_ALERTS = 20
export const MOST_CONDITIONS = 20

export interface AlertDraft {
  id: string
  name: string
  channel: string
  conditions: ConditionDraft[]
  /** What it was filled from. The parts that are not edited go back exactly as they came. */
  stored?: Alert
}

export function alertDraftsOf(alerts: Alert[] = []): AlertDraft[] {
  return alerts.map((stored, index) => ({
    id: `stored ${index}`,
    name: stored.name ?? '',
    channel: stored.channel,
    conditions: stored.when.flatMap(conditionDraftsOf),
    stored,
  }))
}

/** Starts with the most wanted condition that the other alerts do not have yet. */
export function newAlertDraft(fields: AlertField[], channel: string, others: AlertDraft[]): AlertDraft {
  const price = fields.find((field) => field.name === 'price' && testsFor(field).includes('fallsByPercent'))
  const usual: ConditionDraft[] = [
    ...(price ? [comparing(price.name, 'fallsByPercent')] : []),
    ...(fields.length > 0 ? [{ test: 'new' } as const] : []),
    { test: 'trouble' },
  ]
  const used = others.flatMap(({ conditions }) => conditions.map(({ test }) => test))
  const condition = usual.find(({ test }) => !used.includes(test)) ?? usual[0]!
  return { id: uuid(), name: '', channel, conditions: [condition] }
}

function allowsKind(draft: ConditionDraft, kind: Kind): boolean {
  if (draft.test === 'anyOf') return draft.kinds.includes(kind)
  if (!('field' in draft)) return draft.test === kind
  const isMovement = ['fallsByPercent', 'risesByPercent', 'lowestInDays'].includes(draft.test)
  return !isMovement || kind === 'changed' || kind === 'back'
}

function checkTogether(conditions: ConditionDraft[]): void {
  if (conditions.length > MOST_CONDITIONS)
    throw new Error(`It may have at most ${MOST_CONDITIONS} conditions.`)
  if (conditions.length === 1) return
  if (conditions.some(({ test }) => test === 'trouble'))
    throw new Error(`“${EVENTS.trouble}” cannot be joined with other conditions. Make two alerts.`)
  const kinds = Object.keys(KINDS) as Kind[]
  if (kinds.some((kind) => conditions.every((draft) => allowsKind(draft, kind)))) return
  const sentences = conditions.map((draft) => `“${sentenceOf(draft)}”`).join(' and ')
  throw new Error(`${sentences} are never true at once. For one or the other, make two alerts.`)
}

/** Throws a sentence in the form's words. */
export function whenOf({ conditions, stored }: AlertDraft): AlertCondition[] {
  if (stored && JSON.stringify(stored.when.flatMap(conditionDraftsOf)) === JSON.stringify(conditions))
    return stored.when
  const when = conditions.map(conditionOf)
  checkTogether(conditions)
  return when
}

function alertOf(draft: AlertDraft): Alert {
  const { channel, stored } = draft
  const when = whenOf(draft)
  if (channel === '')
    throw new Error(
      'It has nowhere to send to. Choose a channel, or fill in a new one and press “Save and send a test”.',
    )
  const name = draft.name === stored?.name ? stored.name : draft.name.trim() || undefined
  return name === undefined ? { channel, when } : { name, channel, when }
}

/** Throws a sentence in the form's words. */
export function alertsOf(drafts: AlertDraft[]): Alert[] {
  return drafts.map((draft, index) => {
    try {
      return alertOf(draft)
    } catch (error) {
      throw new Error(`Alert ${index + 1}: ${(error as Error).message}`, { cause: error })
    }
  })
}
