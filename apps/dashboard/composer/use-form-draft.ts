import { useState } from 'react'
import { editorOf } from '../ui/use-draft.ts'
import { useKeptDraft, type KeptEditor } from '../ui/use-kept-draft.ts'
import type { FormDraft } from './form-draft.ts'

function isSecret([key, value]: [string, unknown]): boolean {
  return key === 'webhookSecret' || (key === 'others' && /secret|whsec_/i.test(String(value)))
}

/** Outlasts Back and a reload, except for a webhook's secret, which stays out of the browser's storage. */
export function useFormDraft(name: string, initial: () => FormDraft): KeptEditor<FormDraft> {
  const kept = useKeptDraft(name, initial)
  const [secrets, setSecrets] = useState<Partial<FormDraft>>({})

  function set(changes: Partial<FormDraft>): void {
    setSecrets((old) => Object.fromEntries(Object.entries({ ...old, ...changes }).filter(isSecret)))
    kept.set(Object.fromEntries(Object.entries(changes).filter((entry) => !isSecret(entry))))
  }

  function reset(): void {
    setSecrets({})
    kept.reset()
  }

  return { ...kept, ...editorOf({ ...kept.draft, ...secrets }, set), reset }
}
