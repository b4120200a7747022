import { useEffect, useState, type ReactNode } from 'react'
import { Icon } from './icon.tsx'
import { Notice } from './notice.tsx'

interface Toast {
  tone: 'good' | 'bad'
  message: string
}

const SHOWN_MS = 4000

let show: ((toast: Toast) => void) | undefined

/** Says how an action went. Bad news stays until it is dismissed. */
export function announce(tone: Toast['tone'], message: string): void {
  show?.({ tone, message })
}

export function Toasts(): ReactNode {
  const [toast, setToast] = useState<Toast | null>(null)

  useEffect(() => {
    show = setToast
    if (toast?.tone !== 'good') return
    const timer = setTimeout(() => setToast(null), SHOWN_MS)
    return () => clearTimeout(timer)
  }, [toast])

  const dismiss = (
    <button type="button" className="button plain" aria-label="Dismiss" onClick={() => setToast(null)}>
      <Icon name="close" />
    </button>
  )
  return (
    <div className="toasts" role="status">
      {toast && (
        <Notice tone={toast.tone} action={toast.tone === 'bad' && dismiss}>
          {toast.message}
        </Notice>
      )}
    </div>
  )
}
