import { note, noted } from './visit.ts'

const SCROLL = 'scroll'
const USER_INPUTS = ['wheel', 'touchstart', 'keydown', 'pointerdown']

let stopReturning: (() => void) | undefined

/** A screen grows as its data comes, so this goes on until the place is reached or the user takes over. */
export function returnToPlace(): void {
  stopReturning?.()
  const place = (noted(SCROLL) as number | undefined) ?? 0
  const stopping = new AbortController()
  const growth = new ResizeObserver(scroll)
  function stop(): void {
    growth.disconnect()
    stopping.abort()
    stopReturning = undefined
  }
  function scroll(): void {
    scrollTo(0, place)
    if (scrollY >= place - 1) stop()
  }
  stopReturning = stop
  for (const input of USER_INPUTS) addEventListener(input, stop, { signal: stopping.signal })
  growth.observe(document.body)
  scroll()
}

/** The browser restores a position before a screen's data is there, so it is kept here instead. */
export function keepPlaces(): void {
  history.scrollRestoration = 'manual'
  const keep = (): void => {
    if (!stopReturning && noted(SCROLL) !== scrollY) note(SCROLL, scrollY)
  }
  addEventListener('scrollend', keep)
  addEventListener('click', keep, { capture: true })
  returnToPlace()
}
