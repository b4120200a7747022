import { useEffect, useRef, useState, type ReactNode } from 'react'
import { Notice } from '../ui/notice.tsx'
import type { FormDraft } from './form-draft.ts'
import type { Merged } from './merge-edits.ts'

const LIST = new Intl.ListFormat('en-GB')

interface Props {
  merged: Merged
  set: (changes: Partial<FormDraft>) => void
}

export function MergeNotice({ merged: { changed, clashes, theirs }, set }: Props): ReactNode {
  const box = useRef<HTMLDivElement>(null)
  const [isYielded, setYielded] = useState(false)
  useEffect(() => box.current?.focus(), [isYielded])
  const hasClash = clashes.length > 0 && !isYielded

  function takeTheirs(): void {
    set(theirs)
    setYielded(true)
  }

  const button = (
    <button type="button" className="button" onClick={takeTheirs}>
      Take theirs
    </button>
  )
  return (
    <div ref={box} tabIndex={-1}>
      <Notice
        tone="warn"
        isAlert
        title="Not saved yet: this watch was edited after you opened it"
        action={hasClash && button}
      >
        That edit changed {LIST.format(changed)}.{' '}
        {hasClash
          ? `You both changed ${LIST.format(clashes)}. There the form shows your version, and saving again replaces theirs.`
          : 'The form now has those changes together with yours. Look it over, and save again.'}
      </Notice>
    </div>
  )
}
