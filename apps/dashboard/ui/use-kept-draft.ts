import { useState } from 'react'
import { editorOf, type Editor } from './use-draft.ts'

const PREFIX = 'treadlight.draft.'

export interface KeptEditor<Draft> extends Editor<Draft> {
  /** The form opened with what was typed on an earlier visit. */
  isRestored: boolean
  /** False while the draft is too large for the browser's storage. */
  isKept: boolean
  /** After a save: the next visit starts afresh. */
  forget: () => void
  /** Also fills the form in afresh. */
  reset: () => void
}

function stored<Draft>(name: string): Draft | null {
  return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? 'null') as Draft | null
}

function store(name: string, draft: unknown): boolean {
  try {
    sessionStorage.setItem(PREFIX + name, JSON.stringify(draft))
    return true
  } catch {
    sessionStorage.removeItem(PREFIX + name)
    return false
  }
}

export function forgetDrafts(): void {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key)
}

/**
 * A draft that outlasts Back and a reload, until its tab closes. It must be plain JSON, and hold no secret.
 * `name` must not change while the form is shown.
 */
export function useKeptDraft<Draft extends object>(name: string, initial: () => Draft): KeptEditor<Draft> {
  const fresh = (kept: Draft | null): { draft: Draft; isRestored: boolean; isKept: boolean } => ({
    // A draft from before an upgrade may lack keys.
    draft: { ...initial(), ...kept },
    isRestored: kept !== null,
    isKept: true,
  })
  const [{ draft, ...flags }, setState] = useState(() => fresh(stored<Draft>(name)))
  const set = (changes: Partial<Draft>): void =>
    setState((old) => {
      const next = { ...old.draft, ...changes }
      return { ...old, draft: next, isKept: store(name, next) }
    })
  const forget = (): void => sessionStorage.removeItem(PREFIX + name)
  const reset = (): void => {
    forget()
    setState(fresh(null))
  }
  return { ...editorOf(draft, set), ...flags, forget, reset }
}
