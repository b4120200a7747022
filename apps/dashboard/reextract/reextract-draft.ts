import type { ExtractRules, Job, Override, ReextractRequest } from '../../client/index.ts'
import { isSame } from '../composer/same.ts'
import { ownExtractOf, ownRulesOf, type OwnRules } from '../composer/sources/shop-rules.ts'
import { extractOf, rulesDraftOf, rulesProblem, type RulesDraft } from '../rules/rules-draft.ts'
import { TRIAL_LABELS } from '../rules/rule-words.ts'
import type { Labels } from '../words/errors.ts'

type Spec = Pick<Job['spec'], 'extract' | 'overrides'>

export interface ReextractDraft {
  rules: RulesDraft
  /** One for each of the job's overrides. */
  shops: OwnRules[]
}

export function shopName({ host, include = [] }: Override): string {
  return [host ?? [], ...include].flat().join(' ')
}

function firstRulesOf({ extract }: Spec): ExtractRules {
  return extract ?? { preset: 'product' }
}

export function reextractDraftOf(spec: Spec): ReextractDraft {
  return {
    rules: rulesDraftOf(firstRulesOf(spec)),
    shops: (spec.overrides ?? []).map((override) => ownRulesOf(firstRulesOf(spec), override.extract)),
  }
}

/** An override stays even without rules of its own, since it may also remove personal data. */
export function overridesOf(spec: Spec, { rules, shops }: ReextractDraft): Override[] | undefined {
  return spec.overrides?.map((override, index) => {
    const own = shops[index] ?? {}
    if (isSame(own, ownRulesOf(firstRulesOf(spec), override.extract))) return override
    try {
      return { ...override, extract: ownExtractOf(rules, own) }
    } catch (error) {
      throw new Error(`At ${shopName(override)}: ${(error as Error).message}`, { cause: error })
    }
  })
}

export function requestOf(spec: Spec, draft: ReextractDraft): ReextractRequest {
  const problem = rulesProblem(draft.rules)
  const extract = extractOf(draft.rules)
  if (problem || !extract) throw new Error(problem ?? 'Choose what to read. “Whole pages” gives no records.')
  // Nothing is rendered, so the service needs no browser for this job.
  return {
    extract,
    overrides: overridesOf(spec, draft)?.map((override) => ({ ...override, render: undefined })),
  }
}

export function labelsOf({ overrides = [] }: Spec): Labels {
  const at = (index: string): string => shopName(overrides[Number(index)] ?? {})
  return {
    ...TRIAL_LABELS,
    extract: { words: '“What to read”' },
    'overrides[*]': (index) => ({ words: `A rule for ${at(index)}` }),
    'overrides[*].extract.fields.*': (index, name) => ({ words: `The field “${name}” at ${at(index)}` }),
  }
}
