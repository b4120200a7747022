import { useState, type ReactNode } from 'react'
import { useKey } from '../service/key.ts'
import { copy } from '../ui/copy-button.tsx'
import { Icon } from '../ui/icon.tsx'
import { announce } from '../ui/toasts.tsx'
import { clipped } from '../words/urls.ts'
import { curlCommand } from './curl.ts'
import type { Submission } from './submission.ts'

const MOST_SHOWN = 20_000

/** The form's buttons, and once it has been copied, the command that does the same. */
export function CurlBox({
  submission,
  children,
}: {
  submission: () => Submission
  children: ReactNode
}): ReactNode {
  const { key } = useKey()
  const [isShown, setShown] = useState(false)

  function command(): string | Error {
    try {
      const { path, ...call } = submission()
      return curlCommand({ ...call, url: location.origin + path, needsKey: key !== undefined })
    } catch (error) {
      return error as Error
    }
  }

  async function press(): Promise<void> {
    const text = command()
    if (text instanceof Error) return announce('bad', text.message)
    setShown(true)
    await copy(text)
  }

  const shown = isShown && command()
  return (
    <>
      <div className="row">
        {children}
        <button type="button" className="button" onClick={press}>
          <Icon name="copy" />
          Copy as curl
        </button>
      </div>
      {typeof shown === 'string' && <pre>{clipped(shown, MOST_SHOWN)}</pre>}
    </>
  )
}
