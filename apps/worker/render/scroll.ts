import type { PageWarning } from '../../core/jobs/outcomes.ts'
import type { Traffic } from './intercept.ts'
import { ALL_ELEMENTS } from './markup.ts'
import type { Tab } from './tab.ts'

/** Scrolls a page for as long as that brings more, and as often as its job allows. */
export interface Scroller {
  /** Call it when the page is quiet. After `scrolled` or `waiting`, call it again when the page is next quiet. */
  step(): Promise<'scrolled' | 'waiting' | 'done'>
  /** What may be missing from the page. */
  warnings(): PageWarning[]
}

/** How the page differs from what it was just before the last scroll. */
interface Growth {
  hasGrown: boolean
  hasLongerList: boolean
  hasLostRows: boolean
}

/** Without `scroll`. A section that comes into view may hold another that waits for the same. */
const SCROLLS_FOR_SECTIONS = 3
/** With `scroll`: how long a list is given to grow when no request says that it will. */
const PATIENCE_MS = 1500
export const LONGEST_SCROLL_MS = 5000

/** The page, and its largest boxes that scroll by themselves, as the main part of many apps does. */
const SCROLLING_BOXES = `(elements) => {
  const page = document.scrollingElement ?? document.documentElement
  const scrolls = (box) => box !== page && box.clientHeight >= 100 && box.scrollHeight > box.clientHeight &&
    /auto|scroll/.test(getComputedStyle(box).overflowY)
  const area = (box) => box.clientWidth * box.clientHeight
  return [...elements.filter(scrolls).sort((a, b) => area(b) - area(a)).slice(0, 3), page]
}`

/** A list is an element with three or more children of one tag. */
const MEASURE = `() => {
  const elements = (${ALL_ELEMENTS})(document)
  const boxes = (${SCROLLING_BOXES})(elements)
  const shown = elements.filter((element) => element.getClientRects().length > 0)
  const rows = new Map()
  const texts = new Set()
  for (const { parentNode, localName, firstChild } of shown) {
    const byTag = rows.get(parentNode) ?? new Map()
    rows.set(parentNode, byTag.set(localName, (byTag.get(localName) ?? 0) + 1))
    if (firstChild instanceof Text && /\\p{L}/u.test(firstChild.data)) texts.add(firstChild.data)
  }
  return { boxes, rows, texts, count: shown.length, height: boxes.reduce((sum, box) => sum + box.scrollHeight, 0) }
}`

/** Its variables on `globalThis` are in the isolated world, where the page does not see them. */
const COMPARE = `() => {
  const [before, now] = [globalThis.beforeScroll, (${MEASURE})()]
  const isLonger = ([parent, byTag]) =>
    [...byTag].some(([tag, count]) => count >= 3 && now.rows.get(parent)?.get(tag) >= count + 2)
  return {
    hasGrown: now.count > before.count || now.height > before.height,
    hasLongerList: [...before.rows].some(isLonger),
    hasLostRows: [...before.texts].filter((text) => !now.texts.has(text)).length >= 10,
  }
}`

/** Observers are told after a frame is drawn. */
const MOVE = `async (box, top) => {
  box.scrollTo({ top, behavior: 'instant' })
  await new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve))
    setTimeout(resolve, 500)
  })
}`

/** The browser would keep a footer in view as rows come in above it, and the list would then load on and on. */
const WITHOUT_ANCHORING = `() => {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync('* { overflow-anchor: none !important }')
  document.adoptedStyleSheets.push(sheet)
}`

/**
 * Passes over each screen that has not been in view, down to where the end was at the start.
 * When that takes too long it goes straight there. Says whether anything moved.
 */
const SCROLL = `async (isAskedFor) => {
  const move = ${MOVE}
  const { boxes } = (globalThis.beforeScroll = (${MEASURE})())
  const reached = (globalThis.reached ??= new WeakMap())
  const hurryAt = performance.now() + ${LONGEST_SCROLL_MS}
  let hasMoved = false
  for (const box of boxes) {
    const isPage = box === boxes.at(-1)
    const screen = Math.min(box.clientHeight, innerHeight)
    const end = box.scrollHeight - box.clientHeight
    if (end <= 0) {
      // A list that is shorter than the window may still wait for this event.
      if (isAskedFor) document.dispatchEvent(new Event('scroll', { bubbles: true }))
      continue
    }
    hasMoved = true
    if (!isPage) box.scrollIntoView({ block: 'nearest', behavior: 'instant' })
    // It starts a little higher, since a marker at the end must leave the view to come into it again.
    let top = Math.max(0, Math.min(reached.get(box) ?? 0, end) - 2 * screen)
    for (; top < end && performance.now() < hurryAt; top += screen) await move(box, top)
    await move(box, end)
    reached.set(box, end)
  }
  return hasMoved
}`

const BACK_TO_TOP = `async () => {
  for (const box of globalThis.beforeScroll.boxes) await (${MOVE})(box, 0)
}`

const LOSES_ROWS =
  'The page removes rows that are out of view, so only some were read. Look for the API that it gets them from.'

function stillGrowing(scroll: number | undefined): string {
  return scroll === undefined
    ? 'The page grew when its end came into view, and may have more. Set render.scroll to load it.'
    : `The page was still growing after the last scroll. Raise render.scroll, which is ${scroll}.`
}

/** Without a count it loads what waits to come into view, and leaves a list alone once it has grown. */
export function createScroller(tab: Tab, traffic: Traffic, scroll: number | undefined): Scroller {
  const isAskedFor = scroll !== undefined
  const most = scroll ?? SCROLLS_FOR_SECTIONS
  let scrolls = 0
  let scrolledAt = 0
  let hasSettled = false
  let isCutShort = false
  let losesRows = false

  async function scrollOnce(): Promise<'scrolled' | 'done'> {
    // A list may ask for each of its parts with the same request.
    if (isAskedFor) traffic.repeats.clear()
    if (scrolledAt === 0) await tab.call(WITHOUT_ANCHORING)
    const hasMoved = await tab.call<boolean>(SCROLL, isAskedFor)
    scrolledAt = performance.now()
    hasSettled = !hasMoved && !isAskedFor
    return hasSettled ? 'done' : 'scrolled'
  }

  return {
    async step() {
      if (most === 0 || isCutShort || (losesRows && !isAskedFor)) return 'done'
      if (scrolledAt === 0) return scrollOnce()
      const { hasGrown, hasLongerList, hasLostRows } = await tab.call<Growth>(COMPARE)
      losesRows ||= hasLostRows && !hasSettled
      if (losesRows && !isAskedFor) {
        // The first rows are the ones that the job would have got without any scrolling.
        await tab.call(BACK_TO_TOP)
        return 'scrolled'
      }
      if (!hasGrown) {
        hasSettled = !isAskedFor || performance.now() - scrolledAt > PATIENCE_MS
        return hasSettled ? 'done' : 'waiting'
      }
      // What comes this late, while `waitFor` is awaited, was not brought by the scroll.
      if (hasSettled) return scrollOnce()
      isCutShort = ++scrolls >= most || (hasLongerList && !isAskedFor)
      return isCutShort ? 'done' : scrollOnce()
    },
    warnings: () =>
      [...(isCutShort ? [stillGrowing(scroll)] : []), ...(losesRows ? [LOSES_ROWS] : [])].map((message) => ({
        code: 'not_whole',
        message,
      })),
  }
}
