import type { ReactNode } from 'react'
import { Select, TextInput } from '../../ui/fields.tsx'
import { usePart, type Bound } from '../use-part.ts'
import { PAGING_KINDS, PAGING_LABELS as LABELS, TOTAL_SOURCES, type PagingDraft } from './paging-draft.ts'

const PARAMETERS: Partial<Record<PagingDraft['kind'], string>> = {
  counter: 'page',
  offset: 'offset',
  cursor: 'after',
}
const TOTALS = { css: '.result-count', json: 'meta.total', header: 'X-Total-Count' }

export function PagingInputs(bound: Bound<PagingDraft>): ReactNode {
  const { draft, set, bind } = usePart(bound)
  const { kind, totalBy } = draft
  return (
    <div className="inputs few">
      <Select
        label="The next page"
        options={PAGING_KINDS}
        value={kind}
        onChange={(next) => set({ kind: next, start: next === 'offset' ? '0' : '' })}
      />
      {kind === 'link' && <TextInput label={LABELS.link} isCode placeholder="a.next" {...bind('link')} />}
      {(kind === 'json' || kind === 'cursor') && (
        <TextInput
          label={LABELS.json}
          isCode
          placeholder={kind === 'json' ? 'links.next' : 'meta.cursor'}
          {...bind('json')}
        />
      )}
      {PARAMETERS[kind] && (
        <TextInput
          label={LABELS.param}
          isCode
          placeholder={PARAMETERS[kind]}
          hint="In the URL’s query, or in what is posted."
          {...bind('param')}
        />
      )}
      {(kind === 'counter' || kind === 'offset') && (
        <TextInput
          label={LABELS.start}
          type="number"
          min="0"
          placeholder="As in the URL, or 1"
          {...bind('start')}
        />
      )}
      {kind === 'counter' && (
        <TextInput label={LABELS.step} type="number" min="1" placeholder="1" {...bind('step')} />
      )}
      {kind !== 'none' && (
        <Select
          label="The site’s own count"
          options={TOTAL_SOURCES}
          hint="A run that finds fewer then says so."
          value={totalBy}
          onChange={(next) => set({ totalBy: next, totalRest: {} })}
        />
      )}
      {kind !== 'none' && totalBy !== 'none' && (
        <TextInput label={LABELS.total} isCode placeholder={TOTALS[totalBy]} {...bind('total')} />
      )}
    </div>
  )
}
