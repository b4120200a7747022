import { once } from '../extract/once.ts'
import { hasMark } from './edits.ts'
import { shownIn } from './escapes.ts'
import { folded, namesIn, soundsLikeOrganisation, withoutLead } from './name-words.ts'
import { type OwnNames, ownNamesOf } from './own-names.ts'

/** With or without a prefix, as in `dc:creator`. `twitter:creator` is an account, often the site's. */
export const AUTHOR_PROPERTY = /^(?!twitter:)(?:\S{0,60}[:/#])?(?:author|creator|reviewer|reviewedBy)$/
export const NAME_PROPERTY = /^(?:name|alternateName|givenName|familyName)$/

const LONGEST_BYLINE = 300
const LONGEST_NAME = 80
const REFERENCE = /^(?:https?:|urn:|_:|www\.|[/#])/i

/** The people that are found in one page's structured data. */
export interface People {
  /** Folded. */
  names: Set<string>
  /** Those of them who are not marked as authors. The page may be about them. */
  subjects: Set<string>
  /** Worked out only for a page that has people. */
  own(): OwnNames
  notePerson(properties: Record<string, string>, isAuthor: boolean): void
  /** Notes an author that is given as text, and says whether it has to go. */
  takeAuthor(source: string): boolean
}

export function peopleOf(page: string): People {
  const names = new Set<string>()
  const subjects = new Set<string>()
  const own = once(() => ownNamesOf(page))

  function note(source: string | undefined, isAuthor: boolean): void {
    if (!source || source.length > LONGEST_BYLINE || hasMark(source)) return
    for (const name of namesIn(shownIn(source))) {
      if (name.length > LONGEST_NAME || soundsLikeOrganisation(name)) continue
      names.add(folded(name))
      if (!isAuthor) subjects.add(folded(name))
    }
  }

  return {
    names,
    subjects,
    own,
    notePerson({ name, alternateName, givenName, familyName }, isAuthor) {
      for (const one of [name, alternateName, givenName && familyName && `${givenName} ${familyName}`])
        note(one, isAuthor)
    },
    takeAuthor(source) {
      const byline = withoutLead(shownIn(source.slice(0, LONGEST_BYLINE)))
      if (!/\p{L}/u.test(byline) || byline.startsWith('[redacted]') || REFERENCE.test(byline)) return false
      if (soundsLikeOrganisation(byline) || own().makers.has(folded(byline))) return false
      note(source, true)
      return true
    },
  }
}
