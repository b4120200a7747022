import { type Document, type Element, isTag, isText, type ParentNode } from 'domhandler'
import { elementsNamed } from '../html/elements.ts'
import { isHidden, visibleText } from '../html/text.ts'

const FRAME_TAGS = new Set(['nav', 'footer', 'aside', 'select'])
const FRAME_ROLE = /^(?:navigation|banner|contentinfo|complementary|search|menu)$/
const FRAME_NAME =
  /(?:^|\s)(?:(?:site|main|global|top|mega)[-_]*)?(?:footer|nav|navbar|navigation|menu|sidebar|breadcrumbs?|newsletter)(?:\s|$)/i
const OVERLAY_NAME = /(?:^|\s)(?:modal|popup)(?:\s|$)|cookie[-_]?(?!s\b)|consent|gdpr/i
const HIDING_CLASS = /(?:^|\s)(?:(?:is|u|js|ng)-)?(?:hidden|hide|d-none|invisible)(?:\s|$)/
/** As in "hidden md:block", which hides it on small screens only. */
const SHOWING_CLASS = /:(?:block|flex|grid|inline)|\bd-\w\w-(?:block|flex|inline)/
const SCRIPT_CONDITIONS = ['v-if', 'v-else', 'v-show', 'x-show', 'x-cloak', 'ng-if', 'ng-show']
const LOGO_NAME = /logo|site[-_]?(?:title|name)/i
const MOUNT_POINT = /^_*(?:root|app|next|nuxt|main|content|application)$|[-_](?:root|app)$/i
const MOST_HEADINGS = 12

export function ancestorsOf(element: Element): Element[] {
  const ancestors: Element[] = []
  for (let at: ParentNode | null = element.parent; at && isTag(at); at = at.parent) ancestors.push(at)
  return ancestors
}

function namesOf({ attribs }: Element): string {
  return attribs.id === undefined ? (attribs.class ?? '') : `${attribs.id} ${attribs.class ?? ''}`
}

export function isHidingClass(names: string): boolean {
  return HIDING_CLASS.test(names) && !SHOWING_CLASS.test(names)
}

/** Hidden by its markup, by a usual class, or until a script decides otherwise. */
export function isProbablyHidden(element: Element): boolean {
  const { attribs } = element
  if (isHidden(element)) return true
  if (attribs.class && isHidingClass(attribs.class)) return true
  return SCRIPT_CONDITIONS.some((name) => name in attribs)
}

/** Part of what a site puts round every page. */
export function isFrame(element: Element): boolean {
  const { name, attribs } = element
  if (FRAME_TAGS.has(name) || (attribs.role !== undefined && FRAME_ROLE.test(attribs.role))) return true
  return FRAME_NAME.test(namesOf(element))
}

/** A dialog or a cookie banner. */
export function isOverlay(element: Element): boolean {
  const { name, attribs } = element
  return name === 'dialog' || attribs.role?.endsWith('dialog') === true || OVERLAY_NAME.test(namesOf(element))
}

export function isPageRoot({ name }: Element): boolean {
  return name === 'html' || name === 'body'
}

/** The element into which scripts will draw the page. */
export function isEmptyMountPoint({ name, attribs, children }: Element): boolean {
  return (
    children.every((child) => isText(child) && child.data.trim() === '') &&
    MOUNT_POINT.test(attribs.id ?? name)
  )
}

function isLogo(heading: Element): boolean {
  const near = [heading, heading.parent, heading.children.find(isTag)].filter((node) => !!node && isTag(node))
  return near.some((element) => LOGO_NAME.test(namesOf(element)) || element.attribs.href === '/')
}

function isOwnHeading(heading: Element): boolean {
  const around = [heading, ...ancestorsOf(heading)].filter((element) => !isPageRoot(element))
  if (around.some((element) => isProbablyHidden(element) || isOverlay(element) || isFrame(element)))
    return false
  // One inside a link is a tile's.
  return !around.some(({ name }) => name === 'a') && !isLogo(heading) && visibleText(heading) !== ''
}

/** The heading of the page's own content, and not the site's name or a dialog's. */
export function mainHeadingOf(document: Document, title: string): Element | null {
  for (const name of ['h1', 'h2']) {
    const all = elementsNamed(document, name).slice(0, MOST_HEADINGS)
    // Of several, the first may be the site's name, with which a title seldom begins.
    const inTitle = all.length > 1 ? all.filter((one) => title.startsWith(visibleText(one))) : []
    const heading = inTitle.find(isOwnHeading) ?? all.find(isOwnHeading)
    if (heading) return heading
  }
  return null
}
