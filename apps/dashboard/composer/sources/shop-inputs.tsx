import { useId, type ReactNode } from 'react'
import { siteOf } from '../../../core/url-list/entries.ts'
import type { RulesDraft } from '../../rules/rules-draft.ts'
import { RulesEditor } from '../../rules/rules-editor.tsx'
import { Checkbox, TextInput } from '../../ui/fields.tsx'
import { sampleOptionsOf, sitesIn, type JobDraft } from '../job-draft.ts'
import { usePart, type Bound } from '../use-part.ts'
import { LinksInputs } from './links-inputs.tsx'
import { PagingInputs } from './paging-inputs.tsx'
import { ScriptsInputs } from './scripts-inputs.tsx'
import type { ShopDraft } from './shop-draft.ts'
import { laidOver, ownPartOf } from './shop-rules.ts'

const MOST_SUGGESTED = 200

function urlsAt({ host }: ShopDraft, sites: Map<string, string[]>): string[] {
  return host.trim() ? (sites.get(siteOf(host)?.host ?? '') ?? []) : [...sites.values()].flat()
}

export function ShopInputs({ job, ...bound }: Bound<ShopDraft> & { job: JobDraft }): ReactNode {
  const { draft, set, bind } = usePart(bound)
  const rules = usePart<RulesDraft>({
    value: laidOver(job.rules, draft.rules),
    onChange: (next) => set({ rules: ownPartOf(job.rules, next) }),
  })
  const id = useId()
  const sites = sitesIn(job)
  const own = (
    key: 'paging' | 'links' | 'scripts',
  ): { checked: boolean; onChange: (isOwn: boolean) => void } => ({
    checked: draft[key] !== null,
    onChange: (isOwn) => set({ [key]: isOwn ? job[key] : null }),
  })
  return (
    <>
      <div className="inputs few">
        <TextInput label="Site" isCode list={id} placeholder="shop.example" {...bind('host')} />
        <TextInput label="Only its paths like" isCode placeholder="All of them" {...bind('paths')} />
        <datalist id={id}>
          {[...sites.keys()].slice(0, MOST_SUGGESTED).map((host) => (
            <option key={host} value={host} />
          ))}
        </datalist>
      </div>
      <p className="quiet small">Change what differs here. The rest stays as it is for the other sites.</p>
      <RulesEditor
        editor={rules}
        inherited={job.rules.reads}
        urls={urlsAt(draft, sites)}
        sample={sampleOptionsOf({ ...job, shops: [{ ...draft, rules: {} }] })}
      />
      <Checkbox label="Its next page is found in another way" {...own('paging')} />
      {draft.paging && (
        <div className="under-check">
          <PagingInputs value={draft.paging} onChange={(paging) => set({ paging })} />
        </div>
      )}
      <Checkbox label="It differs in which links to follow" {...own('links')} />
      {draft.links && (
        <div className="stack under-check">
          <LinksInputs value={draft.links} onChange={(links) => set({ links })} />
        </div>
      )}
      <Checkbox label="It differs in whether to run scripts" {...own('scripts')} />
      {draft.scripts && (
        <div className="stack under-check">
          <ScriptsInputs value={draft.scripts} onChange={(scripts) => set({ scripts })} />
        </div>
      )}
    </>
  )
}
