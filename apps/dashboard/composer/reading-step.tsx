import { useMemo, type ReactNode } from 'react'
import { hasSource } from '../rules/rules-draft.ts'
import { RulesEditor } from '../rules/rules-editor.tsx'
import { Card } from '../ui/card.tsx'
import { Part, PartError } from '../ui/form-errors.tsx'
import { Notice } from '../ui/notice.tsx'
import { Section } from '../ui/section.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { whole } from '../words/numbers.ts'
import { clipped } from '../words/urls.ts'
import type { FormDraft } from './form-draft.ts'
import { sampleOptionsOf, sitesIn } from './job-draft.ts'
import { RULES } from './job-request.ts'
import { NextPageNotice } from './next-page-notice.tsx'
import { Panels } from './panels.tsx'
import { freshShop, shopWords, type ShopDraft } from './sources/shop-draft.ts'
import { ShopInputs } from './sources/shop-inputs.tsx'
import { usePart } from './use-part.ts'

export function ReadingStep({ editor }: { editor: Editor<FormDraft> }): ReactNode {
  const { draft, bind } = editor
  const rules = usePart(bind('rules'))
  const sites = sitesIn(draft)
  const urls = useMemo(() => [...sites.values()].flat(), [sites])
  const isListing = draft.paging.kind !== 'none' && !draft.links.isOn
  const named = draft.shops.map(({ host, paths }) => host || paths)
  const nextShop = (): ShopDraft => freshShop([...sites.keys()].find((host) => !named.includes(host)))
  return (
    <Card title="2. What to read">
      <Part value={RULES.part}>
        <PartError />
        <RulesEditor editor={rules} urls={urls} sample={sampleOptionsOf(draft)} isListing={isListing}>
          {(url) => <NextPageNotice key={url} editor={editor} url={url} />}
        </RulesEditor>
      </Part>
      {sites.size > 1 && draft.rules.reads !== 'pages' && draft.rules.fields.some(hasSource) && (
        <Notice tone="info">
          These fields are read at all {whole(sites.size)} sites. If they fit only one, give them under “Rules
          for one site” instead.
        </Notice>
      )}
      <Section
        title="Rules for one site"
        summary={clipped(named.filter(Boolean).join(', '), 120)}
        isOpen={named.length > 0}
      >
        <p className="quiet small">
          For a shop that is built unlike the others. The first that fits a URL applies.
        </p>
        <Panels
          noun="Site"
          adds="Add rules for a site"
          fresh={nextShop}
          summaryOf={shopWords}
          {...bind('shops')}
        >
          {(row) => <ShopInputs job={draft} {...row} />}
        </Panels>
      </Section>
    </Card>
  )
}
