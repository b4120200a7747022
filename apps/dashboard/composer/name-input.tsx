import type { ReactNode } from 'react'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { TextInput } from '../ui/fields.tsx'
import { Notice } from '../ui/notice.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { useSettled } from '../ui/use-settled.ts'
import { watchLink } from '../watches/watch-links.ts'
import type { FormDraft } from './form-draft.ts'
import { suggestedName } from './job-draft.ts'

/** A new job's name is also its series, so one that is taken joins that watch. */
export function NameInput({ editor: { draft, bind } }: { editor: Editor<FormDraft> }): ReactNode {
  const isNew = draft.edited === undefined
  const series = useSettled(draft.name.trim())
  const { data: taken } = useLoad(
    ['name taken', series],
    (signal) => api().call('getSeries', { path: { series }, query: { offers: 'none', changes: 0 }, signal }),
    { enabled: isNew && series !== '' },
  )
  return (
    <div className="brief stack tight">
      <TextInput label="Name" placeholder={isNew ? suggestedName(draft) : undefined} {...bind('name')} />
      {isNew && taken && (
        <Notice tone="warn">
          <a href={watchLink(series)}>A watch has this name already.</a> These runs would share its records,
          and be compared with its runs.
        </Notice>
      )}
    </div>
  )
}
