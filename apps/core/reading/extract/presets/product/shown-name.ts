import type { Element } from 'domhandler'
import { selectAll, selectOne } from '../../../html/select.ts'
import { foldSpaces, isHidden } from '../../../html/text.ts'
import type { Page } from '../../page.ts'
import { webUrl } from '../../values/web-url.ts'
import { walk } from '../../walk.ts'
import type { MainContent } from '../main-content.ts'
import { textsOf } from './declared-values.ts'

/** What templates put into the heading beside the name. */
const NOT_NAME = /price|sku|badge|rating|(?:^|[\s_-])code(?:\s|$)/i

function nameIn(heading: Element): string {
  let text = ''
  let isAfterElement = false
  walk(selectOne('[itemprop=name]', heading) ?? heading, {
    enter(element) {
      // Two elements that touch, such as a brand and a name, are set apart by a style sheet.
      if (isAfterElement || element.name === 'br') text += ' '
      return !isHidden(element) && !NOT_NAME.test(element.attribs.class ?? '')
    },
    text(data) {
      text += data
      isAfterElement = false
    },
    leave: () => (isAfterElement = true),
  })
  return foldSpaces(text).replace(/[\s|–—-]+$/, '')
}

/** The name of a product that declares none: its heading, or else the page's title without the shop's name. */
export function shownName(page: Page, { lines, titleAt }: MainContent): string | null {
  let context = lines[titleAt]?.context
  while (context?.outer?.headingLevel) context = context.outer
  const heading = context?.headingLevel ? context.element : page.isEntry ? page.heading() : null
  const titles = [page.meta('og:title')[0] ?? '', lines[titleAt]?.text ?? '', page.title()]
  return (
    textsOf(
      [heading ? nameIn(heading) : '', ...titles.map((title) => title.split(' | ')[0] ?? '')],
      page,
    )[0] ?? null
  )
}

/** The picture that is described by the product's name, or an entry's first. */
export function shownImage({ root, baseUrl, isEntry }: Page, name: string | null): string | null {
  const images = root ? selectAll('img', root) : []
  const isNamed = ({ attribs }: Element): boolean =>
    name !== null && foldSpaces(attribs.alt ?? '').startsWith(name)
  const { attribs } = images.find((image) => isEntry || isNamed(image)) ?? {}
  return attribs ? webUrl(attribs['data-src'] ?? attribs.src ?? '', baseUrl) : null
}
