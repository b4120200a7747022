import type { ReactNode } from 'react'
import type { Job, JobRequest, Override, Page } from '../../client/index.ts'
import { laidOver, ownPartOf } from '../composer/sources/shop-rules.ts'
import { usePart } from '../composer/use-part.ts'
import { usePages } from '../job/job-queries.ts'
import type { RulesDraft } from '../rules/rules-draft.ts'
import { RulesEditor } from '../rules/rules-editor.tsx'
import { useChoice } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Select } from '../ui/fields.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { overridesOf, shopName, type ReextractDraft } from './reextract-draft.ts'

interface Props {
  job: Job
  editor: Editor<ReextractDraft>
}

/** While a site's rules are half written, the preview goes by those that the job had. */
function previewed({ spec }: Job, draft: ReextractDraft): Override[] | undefined {
  try {
    return overridesOf(spec, draft)
  } catch {
    return spec.overrides
  }
}

/** With the job's own options, the preview finds a copy that was stored in the same way. */
function sampleOf(job: Job, draft: ReextractDraft, pages: Page[], shop: number): Partial<JobRequest> {
  const { headers, personalData, legalBasis, redactSelectors, render, purpose, cookies, delayMs } = job.spec
  const urls = pages.map(({ url, meta, inputs }) => ({ url, meta: { ...Object(meta), ...inputs } }))
  // The rules of the chosen site are those in the editor.
  const overrides = previewed(job, draft)?.map((one, index) =>
    index === shop ? { ...one, extract: undefined } : one,
  )
  return {
    headers,
    personalData,
    legalBasis,
    redactSelectors,
    render,
    purpose,
    cookies,
    delayMs,
    urls,
    overrides,
  }
}

/** `shop` is the place of an override, or -1 for the rules of all sites. */
function Rules({ job, editor: { draft, set }, shop }: Props & { shop: number }): ReactNode {
  const own = draft.shops[shop]
  const rules = usePart<RulesDraft>({
    value: own ? laidOver(draft.rules, own) : draft.rules,
    onChange: (next) =>
      set(own ? { shops: draft.shops.with(shop, ownPartOf(draft.rules, next)) } : { rules: next }),
  })
  const { data } = usePages(job, { outcome: 'fetched', host: job.spec.overrides?.[shop]?.host }).query
  const pages = data?.items.filter(({ snapshotId }) => snapshotId) ?? []
  return (
    <>
      {own && (
        <div>
          <button type="button" className="button" onClick={() => set({ shops: draft.shops.with(shop, {}) })}>
            Use the rules of all sites here
          </button>
        </div>
      )}
      <RulesEditor
        editor={rules}
        urls={pages.map(({ url }) => url)}
        sample={sampleOf(job, draft, pages, shop)}
      />
    </>
  )
}

const NOTE =
  'The preview reads a page’s latest copy, which can be newer than this job’s. Fetching a page there does ask the site.'

export function JobRules({ job, editor }: Props): ReactNode {
  const shops = (job.spec.overrides ?? []).map((override, index) => [`site-${index}`, shopName(override)])
  const options: Record<string, string> = { all: 'All sites', ...Object.fromEntries(shops) }
  const [chosen, choose] = useChoice('rules', options)
  return (
    <Card title="Rules" note={NOTE}>
      {shops.length > 0 && (
        <div className="brief">
          <Select
            label="Rules for"
            options={options}
            hint="This job has rules for single sites. There, they win over those for all sites."
            value={chosen}
            onChange={choose}
          />
        </div>
      )}
      <Rules key={chosen} job={job} editor={editor} shop={shops.findIndex(([name]) => name === chosen)} />
    </Card>
  )
}
