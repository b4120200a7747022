import type { ExtractRules } from '../../../client/index.ts'
import {
  extractOf,
  rulesDraftOf,
  rulesProblem,
  type FieldDraft,
  type RulesDraft,
} from '../../rules/rules-draft.ts'
import { isSame } from '../same.ts'

/** Only what differs from the job's rules, so that a change to those reaches the site too. */
export type OwnRules = Partial<RulesDraft>

/** How a site says "none" where the job has some. The other keys cannot be taken away. */
const NONE: ExtractRules = { variants: false, extras: [], omit: [], include: [] }

const replaces = (own: FieldDraft, field: FieldDraft): boolean =>
  own.id === field.id || own.name === field.name

/** The rules as they apply at the site. */
export function laidOver(job: RulesDraft, { fields = [], ...own }: OwnRules): RulesDraft {
  const inherited = job.fields.filter((field) => !fields.some((mine) => replaces(mine, field)))
  const placeOf = (field: FieldDraft): number => {
    const index = job.fields.findIndex((other) => replaces(field, other))
    return index === -1 ? job.fields.length : index
  }
  return {
    ...job,
    ...own,
    fields: [...inherited, ...fields].toSorted((first, second) => placeOf(first) - placeOf(second)),
  }
}

function differences<Whole extends object>(whole: Whole, base: Partial<Whole> = {}): Partial<Whole> {
  const entries = Object.entries(whole).filter(([key, value]) => !isSame(value, base[key as keyof Whole]))
  return Object.fromEntries(entries) as Partial<Whole>
}

export function ownPartOf(job: RulesDraft, rules: RulesDraft): OwnRules {
  const fields = rules.fields.filter(
    (field) => !job.fields.some((other) => other.id === field.id && isSame(other, field)),
  )
  // The example of a listing drops the preset, which a site cannot do. There it is read in each item.
  const reads = rules.reads === 'fields' && job.reads !== 'pages' ? job.reads : rules.reads
  return { ...differences({ ...rules, reads }, job), fields }
}

export function ownRulesOf(job: ExtractRules | undefined, own: ExtractRules | undefined): OwnRules {
  if (!own) return {}
  const { fields, ...merged } = rulesDraftOf({ ...job, ...own, fields: own.fields ?? {} })
  return { ...differences(merged, rulesDraftOf(job)), fields }
}

export function ownExtractOf(job: RulesDraft, own: OwnRules): ExtractRules | undefined {
  const rules = laidOver(job, own)
  const problem = rulesProblem(rules)
  if (problem) throw new Error(problem)
  const [base = {}, wanted = {}] = [extractOf(job), extractOf(rules)]
  const removed = (Object.keys(base) as (keyof ExtractRules)[]).filter(
    (key) => base[key] !== undefined && wanted[key] === undefined,
  )
  if (removed.some((key) => !(key in NONE)))
    throw new Error(
      'A site’s rules can add to the others’ and replace them, but cannot take one away. Give that rule only to the sites that need it, or make a watch for this site alone.',
    )
  const fields = differences(wanted.fields ?? {}, base.fields) as ExtractRules['fields'] & {}
  const extract = {
    ...differences(wanted, base),
    ...Object.fromEntries(removed.map((key) => [key, NONE[key]])),
    fields: Object.keys(fields).length > 0 ? fields : undefined,
  }
  return Object.values(extract).some((value) => value !== undefined) ? extract : undefined
}
