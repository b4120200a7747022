import { Element, isTag } from 'domhandler'
import { isHidden } from '../../../html/text.ts'
import { isFrame, isOverlay, isProbablyHidden } from '../../../subject/page-parts.ts'
import { asBlock } from '../../values/markdown/elements.ts'
import { wordsInNames } from '../outline.ts'

/**
 * What an element's tag and names say that it is.
 * `frame` is what a site puts around its content, and `extra` what it puts beside or into the text.
 * A `teaser` leads to another page. `body` is the one role that is not clutter.
 */
export type Role = 'hidden' | 'frame' | 'comments' | 'teaser' | 'extra' | 'caption' | 'body'

function anyOf(words: string): RegExp {
  return new RegExp(`\\b(?:${words.trim().split(/\s+/).join('|').replaceAll('_', ' ?')})\\b`)
}

const COMMENTS =
  anyOf(`comments? comment_(?:list|form|s_area) disqus respond replies kommentare? commentaires?
  comentarios? commenti`)
const FRAME =
  anyOf(`footer side_bar nav navbar navigation nav_(?:header|footer|links?|box) menu bread_crumbs? masthead
  related\\w* recommend\\w* recirc\\w* popular trending most_(?:read|viewed) more_(?:stories|news|from|articles|posts)
  read_next up_next you_may outbrain taboola (?:right|left)_rail modal popup`)
const EXTRA =
  anyOf(`ads? advert\\w* adsense adsbygoogle dfp sponsor\\w* promo\\w* banner cta newsletter\\w* subscribe
  subscription sign_up opt_in login donat(?:e|ion) share\\w* sharing social\\w* follow_(?:us|me|buttons?|links) likes? rating print_footer
  by_line authors? bio biography meta metadata post_(?:meta|info) date date_time time_stamp published posted updated
  read(?:ing)?_time tags tag_(?:list|cloud) categories cat_links topics keywords pagination pager prev previous next
  read_more also teasers? widget toolbar tools actions toc table_of_contents edit_(?:section|link|page|button)
  doc_info last_(?:mod|modified|updated?) header_link hash_link skip jump feedback copyright disclaimer no_print no_content gallery slideshow carousel
  player dek deck standfirst sub_(?:title|headline) kicker excerpt pull_quote`)
const CAPTION = anyOf('\\w*caption\\w* credits? cutline')
const BODY =
  /(?:^|\s)(?:\w{1,3}-)?(?:(?:article|entry|post|story|blog|news)[-_]*(?:body|content|text)|body[-_]?(?:text|copy))(?:\s|$)/i
/** Manuals and wikis put parts of their own text in `<aside>`. */
const NOTE = anyOf('footnotes? admonition callout note tip caution warning danger infobox')
const FOR_SCREEN_READERS = /(?:^|\s)(?:sr-only|screen-reader-text|visually-?hidden|element-invisible)(?:\s|$)/

/** Classes that give a post's subject or a layout's state, as `tag-social` and `has-sidebar` do. */
const NOT_A_NAME =
  /(?:^|\s)(?:(?:category|recipe|tag(?![-_](?:list|cloud))|format|type|has|is|with|not?(?![-_]print))[-_]|[\w-]*[:[])\S*/g
const LONGEST_NAMES = 600
const DOCUMENT_SECTION = /^$|\b(?:ref)?sect(?:ion|\d)?\b/
const CONTROLS = new Set(['button', 'label', 'input', 'canvas'])
/** Their classes name a column's data, such as `author` or `comment`. */
const TABLE_PARTS = new Set(['tbody', 'thead', 'tr', 'th', 'td', 'caption'])

/** In a manual, the id of a section or a heading is made from its subject, which may well be "Comments". */
function namingId({ name, attribs: { id = '', class: classes = '' } }: Element): string {
  // DocBook writes such ids in capitals.
  if (id === id.toUpperCase()) return ''
  if (name === 'section') return DOCUMENT_SECTION.test(classes) ? '' : id
  return ['div', 'ul', 'ol'].includes(name) && !(classes && DOCUMENT_SECTION.test(classes)) ? id : ''
}

function roleOfNames(names: string): Role | null {
  if (BODY.test(names)) return 'body'
  const words = wordsInNames(names.replace(NOT_A_NAME, ' '))
  if (COMMENTS.test(words)) return 'comments'
  if (FRAME.test(words)) return 'frame'
  if (CAPTION.test(words)) return 'caption'
  return EXTRA.test(words) ? 'extra' : null
}

/** A page repeats the same few class lists, so `known` keeps the role of each. */
export function roleOf(element: Element, known: Map<string, Role | null>): Role | null {
  const { name, attribs, parent } = element
  const { class: classes = '', id = '', itemprop = '', role: ariaRole = '' } = attribs
  const shown = name === 'iframe' ? asBlock(element) : element
  if (isHidden(shown) || FOR_SCREEN_READERS.test(classes)) return 'hidden'
  // A heading that folds its section has its text in a button.
  if (CONTROLS.has(name)) return parent && isTag(parent) && /^h\d$/.test(parent.name) ? null : 'hidden'
  if (TABLE_PARTS.has(name) || name === 'pre' || name === 'code') return null
  if (name === 'figcaption') return 'caption'
  if (name === 'aside' && NOTE.test(`${ariaRole} ${classes}`)) return null

  const ownId = namingId(element)
  const names = `${itemprop} ${ownId} ${classes}`.slice(0, LONGEST_NAMES)
  if (!known.has(names)) known.set(names, roleOfNames(names))
  const role = known.get(names) ?? null
  if (role === 'comments' || role === 'body') return role
  const named = id === ownId ? element : new Element(name, { ...attribs, id: '' })
  if (isFrame(named) || isOverlay(named)) return 'frame'
  return role ?? (name === 'form' || isProbablyHidden(shown) ? 'extra' : null)
}
