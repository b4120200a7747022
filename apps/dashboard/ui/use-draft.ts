import { useState } from 'react'

/** What a form holds, with props that tie one control to one key of it. */
export interface Editor<Draft> {
  draft: Draft
  set: (changes: Partial<Draft>) => void
  bind: <Key extends keyof Draft>(key: Key) => { value: Draft[Key]; onChange: (value: Draft[Key]) => void }
  tick: (key: keyof Draft) => { checked: boolean; onChange: (checked: boolean) => void }
}

export function editorOf<Draft>(draft: Draft, set: Editor<Draft>['set']): Editor<Draft> {
  const setter = (key: keyof Draft) => (value: unknown) => set({ [key]: value } as Partial<Draft>)
  return {
    draft,
    set,
    bind: (key) => ({ value: draft[key], onChange: setter(key) }),
    tick: (key) => ({ checked: Boolean(draft[key]), onChange: setter(key) }),
  }
}

export function useDraft<Draft>(initial: () => Draft): Editor<Draft> {
  const [draft, setDraft] = useState(initial)
  return editorOf(draft, (changes) => setDraft((old) => ({ ...old, ...changes })))
}
