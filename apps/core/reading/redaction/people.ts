import { hasMark } from './edits.ts'
import { shownIn } from './escapes.ts'
import { folded, namesIn, soundsLikeOrganisation, withoutLead } from './name-words.ts'
import { type OwnNames, ownNamesOf } from './own-names.ts'

/** With or without a prefix, as in `dc:creator`. `twitter:creator` is an account, often the site's. */
export const AUTHOR_PROPERTY = /^(?!twitter:)(?:\S*[:/#])?(?:author|creator|reviewer|reviewedBy)$/
export const NAME_PROPERTY = /^(?:name|alternateName|givenName|familyName)$/

const LONGEST_BYLINE = 300
const LONGEST_NAME = 80
const REFERENCE = /^(?:https?:|urn:|_:|www\.|[/#])/i

/** The people that are found in one page's structured data. */
export interface People {
  /** Folded. */
  names: Set<string>
  /** Worked out only for a page that has people. */
  own(): OwnNames
  notePerson(properties: Record<string, string>): void
  /** Notes an author that is given as text, and says whether it has to go. */
  takeAuthor(source: string): boolean
}

export function peopleOf(page: string): People {
  const names = new Set<string>()
  let ownNames: OwnNames | undefined
  const own = (): OwnNames => (ownNames ??= ownNamesOf(page))

  function note(source: string | undefined): void {
    if (!source || source.length > LONGEST_BYLINE || hasMark(source)) return
    for (const name of namesIn(shownIn(source))) {
      if (name.length <= LONGEST_NAME && !soundsLikeOrganisation(name)) names.add(folded(name))
    }
  }

  return {
    names,
    own,
    notePerson({ name, alternateName, givenName, familyName }) {
      for (const one of [name, alternateName, givenName && familyName && `${givenName} ${familyName}`])
        note(one)
    },
    takeAuthor(source) {
      const byline = withoutLead(shownIn(source.slice(0, LONGEST_BYLINE)))
      if (!/\p{L}/u.test(byline) || byline.startsWith('[redacted]') || REFERENCE.test(byline)) return false
      if (soundsLikeOrganisation(byline) || own().businesses.has(folded(byline))) return false
      note(source)
      return true
    },
  }
}
