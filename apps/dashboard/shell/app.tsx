import { useEffect, useRef, type ReactNode } from 'react'
import { useKey } from '../service/key.ts'
import { Toasts } from '../ui/toasts.tsx'
import { CrashGuard } from './crash-guard.tsx'
import { KeyForm } from './key-form.tsx'
import { useRoute } from './route.ts'
import { Screen } from './screen.tsx'
import { TopBar } from './top-bar.tsx'

export function App(): ReactNode {
  const route = useRoute()
  const { isAsked } = useKey()
  const main = useRef<HTMLElement>(null)
  // A job's tabs and a list's filters are one screen: they keep the focus and the scroll position.
  const screen = route.segments.slice(0, 2).join('/')
  const shown = useRef(screen)

  useEffect(() => {
    if (shown.current === screen) return
    shown.current = screen
    main.current?.focus({ preventScroll: true })
    scrollTo(0, 0)
  }, [screen])

  return (
    <>
      <TopBar section={route.segments[0] ?? 'watches'} onSkip={() => main.current?.focus()} />
      <main ref={main} tabIndex={-1}>
        <CrashGuard key={screen}>{isAsked ? <KeyForm /> : <Screen route={route} />}</CrashGuard>
      </main>
      <Toasts />
    </>
  )
}
