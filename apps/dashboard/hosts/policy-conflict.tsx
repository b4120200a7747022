import type { ReactNode } from 'react'
import { Notice } from '../ui/notice.tsx'
import { LABELS, valueWords, type PolicyDraft } from './policy-draft.ts'
import './hosts.css'

interface Props {
  before: PolicyDraft
  theirs: Partial<PolicyDraft>
  yours: Partial<PolicyDraft>
  onKeep: () => void
  onDiscard: () => void
}

/** What someone else saved while the user was typing. */
export function PolicyConflict({ before, theirs, yours, onKeep, onDiscard }: Props): ReactNode {
  const changes = Object.entries(theirs) as [keyof PolicyDraft, string | boolean][]
  const choice = (
    <div className="row">
      <button type="button" className="button" onClick={onKeep}>
        Keep my changes too
      </button>
      <button type="button" className="button" onClick={onDiscard}>
        Discard my changes
      </button>
    </div>
  )
  return (
    <Notice tone="warn" isAlert title="Someone else has changed this policy" action={choice}>
      <ul className="policy-changes">
        {changes.map(([key, value]) => (
          <li key={key}>
            {LABELS[key]}: was {valueWords(key, before[key])}, is now {valueWords(key, value)}.
            {(yours[key] ?? value) !== value && (
              <b> Your {valueWords(key, yours[key]!)} would replace that.</b>
            )}
          </li>
        ))}
      </ul>
      The form shows their version with your changes, which are not saved yet.
    </Notice>
  )
}
