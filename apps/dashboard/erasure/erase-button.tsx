import { useState, type ReactNode } from 'react'
import type { ErasurePreview } from '../../client/index.ts'
import { api, isRequestError } from '../service/client.ts'
import { useAccess } from '../service/use-access.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { errorWords } from '../words/errors.ts'
import { contentWords, subjectOf } from './erasure-words.ts'
import { forgetLoaded } from './forget-loaded.ts'

export type Selector = { url: string } | { host: string }

/** Gives what there was just before, since a run may have added to what the screen shows. */
async function erase(query: Selector): Promise<ErasurePreview> {
  const before = await api().call('previewErasure', { query })
  try {
    await api().call('eraseSnapshots', { query })
    return before
  } catch (error) {
    if (isRequestError(error)) throw error
    const message = `${errorWords(error as Error)} Only a part may be erased. Erase it again to finish.`
    throw new Error(message, { cause: error })
  } finally {
    forgetLoaded()
  }
}

interface Props {
  selector: Selector
  preview: ErasurePreview
  onErased: (erased: ErasurePreview) => void
}

export function EraseButton({ selector, preview, onErased }: Props): ReactNode {
  const [isErasing, setErasing] = useState(false)
  async function run(): Promise<void> {
    setErasing(true)
    onErased(await erase(selector).finally(() => setErasing(false)))
  }
  const what = preview.urls ? 'page' : 'host'
  const question = {
    title: `Erase ${subjectOf(preview)}?`,
    consequence: `This erases ${contentWords(preview) || 'anything that is still stored of it'}, in every job and watch. It cannot be undone.`,
    confirm: 'Erase for good',
  }
  if (useAccess()?.level !== 'admin') return null
  return (
    <div>
      <ActionButton look="danger" question={question} run={run}>
        {isErasing ? 'Erasing…' : `Erase this ${what}`}
      </ActionButton>
    </div>
  )
}
