import type { Basis } from '../core/jobs/change.ts'
import type { JobSpec } from '../core/jobs/spec.ts'
import { canonicalJson, keyOf } from '../core/keys.ts'
import { fieldSignatures } from '../core/reading/extract/fields.ts'
import type { Reading, ReadingRules } from '../core/reading/reading.ts'
import { READING_VERSION } from '../core/reading/versions.ts'

/** A job's spec, with what follows from it worked out once. */
export interface Plan {
  /** Null for a preflight. */
  jobId: string | null
  spec: JobSpec
  rules: ReadingRules
  /** Jobs with the same key get the same reading from the same body. */
  rulesKey: string
  /** Jobs with the same variant may share a stored body: they ask alike and remove the same data. */
  variant: string
  fieldKeys: Record<string, string>
}

export function planOf(jobId: string | null, spec: JobSpec, productToken: string): Plan {
  const { follow, include, extract, redactSelectors, headers, personalData, render } = spec
  const rules = { follow, include, extract, redact: personalData === 'redact', redactSelectors, productToken }
  const variant = keyOf(canonicalJson([headers, personalData, redactSelectors, render !== false]))
  // The variant is part of a field's key, so that a diff never shows a redacting job what another kept.
  const fieldKeys = Object.entries(extract ? fieldSignatures(extract) : {}).map(([name, signature]) => [
    name,
    keyOf(signature, variant).slice(0, 8),
  ])
  const rulesKey = keyOf(JSON.stringify([READING_VERSION, rules]))
  return { jobId, spec, rules, rulesKey, variant, fieldKeys: Object.fromEntries(fieldKeys) }
}

export function basisOf(plan: Plan, reading: Reading, bodyHash: string): Basis {
  if (reading.records) return { fields: plan.fieldKeys, key: plan.spec.extract?.key }
  return { body: reading.fingerprint ?? bodyHash, variant: plan.variant }
}
