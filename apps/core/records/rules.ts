import { carryRulesOf } from '../jobs/site-options.ts'
import type { JobSpec } from '../jobs/spec.ts'
import { canonicalJson, keyOf } from '../keys.ts'
import { fieldSignatures, keyRulesOf } from '../reading/extract/fields.ts'
import type { RecordRules } from './sighting.ts'

// These keys are stored. Never change them.

export function variantOf({
  headers,
  personalData,
  redactSelectors,
  render,
}: Pick<JobSpec, 'headers' | 'personalData' | 'redactSelectors' | 'render'>): string {
  return keyOf(canonicalJson([headers, personalData, redactSelectors, render !== false]))
}

/** For a page that no fields are read from. */
export const NO_RULES: RecordRules = { fields: {}, identity: 'none' }

/** `spec` has a site's override laid over it, and `job` is the job's own. */
export function recordRulesOf(spec: JobSpec, job: JobSpec = spec): RecordRules {
  const carries = carryRulesOf(job)
  if (!spec.extract && carries.length === 0) return NO_RULES
  const { extract = {} } = spec
  const signatures = new Map(Object.entries(fieldSignatures(extract)))
  for (const [name, signature] of carries.flatMap((carry) => Object.entries(fieldSignatures(carry))))
    signatures.set(name, `${signatures.get(name) ?? ''} carry ${signature}`)
  const variant = variantOf(spec)
  // The variant is part of a field's key, so that a diff never shows a redacting job what another kept.
  const fields = Array.from(signatures, ([name, signature]) => [name, keyOf(signature, variant).slice(0, 8)])
  const { key, keyScope = 'host' } = keyRulesOf(extract)
  const identity = keyOf(canonicalJson([extract.each?.trim(), key && signatures.get(key), keyScope])).slice(
    0,
    8,
  )
  return { fields: Object.fromEntries(fields), identity }
}
