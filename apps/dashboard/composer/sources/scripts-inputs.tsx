import type { ReactNode } from 'react'
import { Checkbox, TextInput } from '../../ui/fields.tsx'
import { usePart, type Bound } from '../use-part.ts'
import { SCRIPTS_LABELS as LABELS, type ScriptsDraft } from './scripts-draft.ts'

export function ScriptsInputs(bound: Bound<ScriptsDraft>): ReactNode {
  const { draft, bind, tick } = usePart(bound)
  return (
    <>
      <Checkbox
        label={LABELS.isOn}
        hint="For pages that are empty without them. Much slower, and needs Chromium."
        {...tick('isOn')}
      />
      {draft.isOn && (
        <div className="inputs few under-check">
          <TextInput label={LABELS.waitFor} isCode placeholder=".price" {...bind('waitFor')} />
          <TextInput label={LABELS.scroll} type="number" min="0" placeholder="0" {...bind('scroll')} />
          <TextInput label={LABELS.allowPost} isCode placeholder="/graphql" {...bind('allowPost')} />
        </div>
      )}
    </>
  )
}
