import { useEffect, useRef, type ReactNode } from 'react'
import { useKey } from '../service/key.ts'
import { Toasts } from '../ui/toasts.tsx'
import { CrashGuard } from './crash-guard.tsx'
import { KeyForm } from './key-form.tsx'
import { useRoute, type Route } from './route.ts'
import { Screen } from './screen.tsx'
import { returnToPlace } from './scroll.ts'
import { TopBar } from './top-bar.tsx'

const OWN_SCREENS = ['edit', 'print', 'reextract']

/** The tabs of a job or a watch, and a list's filters, are one screen: they keep the focus and the scroll position. */
function screenOf({ segments }: Route): string {
  const isTab = segments.length === 3 && !OWN_SCREENS.includes(segments[2]!)
  return (isTab ? segments.slice(0, 2) : segments).join('/')
}

export function App(): ReactNode {
  const route = useRoute()
  const { isAsked } = useKey()
  const main = useRef<HTMLElement>(null)
  const screen = screenOf(route)
  const shown = useRef(screen)

  useEffect(() => {
    if (shown.current === screen) return
    shown.current = screen
    main.current?.focus({ preventScroll: true })
    returnToPlace()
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
