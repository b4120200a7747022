import type { ReactNode } from 'react'
import { Icon } from './icon.tsx'
import { announce } from './toasts.tsx'

/** A service reached over plain http has no clipboard API, but the old command still works there. */
function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', fill)
  const isCopied = document.execCommand('copy')
  document.removeEventListener('copy', fill)
  return isCopied
}

export async function copy(text: string): Promise<void> {
  const isCopied = isSecureContext
    ? await navigator.clipboard.writeText(text).then(
        () => true,
        () => false,
      )
    : copyByCommand(text)
  if (isCopied) announce('good', 'Copied.')
  else announce('bad', 'The browser did not allow copying. Select the text and copy it yourself.')
}

export function CopyButton({ text, children }: { text: string; children: ReactNode }): ReactNode {
  return (
    <button type="button" className="button" onClick={() => copy(text)}>
      <Icon name="copy" />
      {children}
    </button>
  )
}
