import { useMemo, type ReactNode } from 'react'
import { RulesEditor } from '../rules/rules-editor.tsx'
import { Card } from '../ui/card.tsx'
import { Part, PartError } from '../ui/form-errors.tsx'
import { Notice } from '../ui/notice.tsx'
import { Section } from '../ui/section.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { clipped } from '../words/urls.ts'
import type { FormDraft } from './form-draft.ts'
import { sampleOptionsOf, sitesIn } from './job-draft.ts'
import { RULES } from './job-request.ts'
import { Panels } from './panels.tsx'
import { freshShop, shopWords, type ShopDraft } from './sources/shop-draft.ts'
import { ShopInputs } from './sources/shop-inputs.tsx'
import { usePart } from './use-part.ts'

export function ReadingStep({ editor: { draft, bind } }: { editor: Editor<FormDraft> }): ReactNode {
  const rules = usePart(bind('rules'))
  const sites = sitesIn(draft)
  const urls = useMemo(() => [...sites.values()].flat(), [sites])
  const named = draft.shops.map(({ host, paths }) => host || paths)
  const nextShop = (): ShopDraft => freshShop([...sites.keys()].find((host) => !named.includes(host)))
  return (
    <Card title="2. What to read">
      <Part value={RULES.part}>
        <PartError />
        <RulesEditor editor={rules} urls={urls} sample={sampleOptionsOf(draft)} />
      </Part>
      {draft.rules.reads !== 'pages' && draft.searches.some(({ kind }) => kind !== 'url') && (
        <Notice tone="info">
          The preview opens a search’s address, but sends no form and posts nothing. To try rules on the
          results, choose “Pasted HTML” and paste a page of them.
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
