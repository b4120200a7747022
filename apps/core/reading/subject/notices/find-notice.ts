import type { Notice } from '../subject.ts'
import { EXPLAINING } from '../wording.ts'
import { saysClosed } from './closed.ts'
import { asksConsent } from './consent.ts'
import { saysMaintenance } from './maintenance.ts'
import { saysNotFound } from './not-found.ts'
import { type PageFacts, type Said, saidOn } from './said.ts'
import { showsWaitingRoom } from './waiting-room.ts'

const FINDERS = [
  ['closed', saysClosed],
  ['maintenance', saysMaintenance],
  ['maintenance', showsWaitingRoom],
  ['not_found', saysNotFound],
  ['consent', asksConsent],
] as const
const STRENGTHS = ['sure', 'likely', 'hint'] as const

function strongestNotice(page: Said): Notice | null {
  const found = FINDERS.map(([kind, find]) => ({ kind, strength: find(page) }))
  for (const strength of STRENGTHS) {
    const kind = found.find((notice) => notice.strength === strength)?.kind
    if (kind) return { kind, strength }
  }
  return null
}

/** The notice with the best evidence, if the page shows any in place of its content. */
export function findNotice(facts: PageFacts): Notice | null {
  const page = saidOn(facts)
  if (page.kind !== 'posting' && EXPLAINING.test(page.plainHeading)) return null
  const notice = strongestNotice(page)
  // Styles are slow to read, so the heading is checked against them only now.
  const isHeadingHidden = notice && page.headingElement && !page.isShown({ element: page.headingElement })
  return isHeadingHidden ? strongestNotice({ ...page, plainHeading: '' }) : notice
}
