import type { HostPolicy } from '../../client/index.ts'
import { editorOf } from '../ui/use-draft.ts'
import { useKeptDraft, type KeptEditor } from '../ui/use-kept-draft.ts'
import { differences, draftOf, type PolicyDraft } from './policy-draft.ts'

/** A policy as it was read. A host that the service does not know has no ETag. */
export interface PolicyVersion {
  policy: HostPolicy
  etag?: string
}

interface Typing {
  edits: Partial<PolicyDraft>
  /** What the form showed when the typing began. Null while nothing is typed. */
  base: PolicyVersion | null
}

export interface PolicyEditor extends KeptEditor<PolicyDraft> {
  edits: Partial<PolicyDraft>
  base: PolicyVersion
  /** Goes on from a newer version, with these edits. */
  rebase: (base: PolicyVersion, edits: Partial<PolicyDraft>) => void
}

/** The form shows the current policy with the user's edits over it, so a poll changes only the other controls. */
export function usePolicyEditor(host: string, current: PolicyVersion): PolicyEditor {
  const kept = useKeptDraft<Typing>(`policy.${host}`, () => ({ edits: {}, base: null }))
  const { edits } = kept.draft
  const base = kept.draft.base ?? current
  const saved = draftOf(current.policy)
  const draft = { ...saved, ...edits }
  const keep = (typing: Typing): void =>
    Object.keys(typing.edits).length > 0 ? kept.set(typing) : kept.reset()
  const set = (changes: Partial<PolicyDraft>): void =>
    keep({ base, edits: differences({ ...draft, ...changes }, saved) })
  return {
    ...kept,
    ...editorOf(draft, set),
    edits,
    base,
    rebase: (newer, left) => keep({ base: newer, edits: left }),
  }
}
