import { foreignContent, html, Token } from 'parse5'
import { giveUp } from './give-up.ts'
import { type Attributes, newAttributes, type OpenElements } from './open-elements.ts'
import { SPECIAL, type Tag } from './tags.ts'

/** The content of these is HTML again. */
const HTML_HOLDERS = new Set(['title', 'desc', 'foreignobject'])

export function isInSvg(stack: OpenElements): boolean {
  return stack.tag.kind === 'svg'
}

export function isInHtmlHolder(stack: OpenElements): boolean {
  return HTML_HOLDERS.has(stack.tag.name)
}

/** parse5 has the tables that give SVG's names their capitals back. */
export function startSvgTag(
  stack: OpenElements,
  { name }: Tag,
  attributes: Attributes,
  selfClosing: boolean,
): void {
  const token: Token.TagToken = {
    type: Token.TokenType.START_TAG,
    tagName: name,
    tagID: html.getTagID(name),
    attrs: Object.keys(attributes).map((key) => ({ name: key, value: attributes[key]! })),
    selfClosing,
    ackSelfClosing: false,
    location: null,
  }
  if (foreignContent.causesExit(token) || (isInSvg(stack) && isInHtmlHolder(stack))) giveUp()
  foreignContent.adjustTokenSVGTagName(token)
  foreignContent.adjustTokenSVGAttrs(token)
  foreignContent.adjustTokenXMLAttrs(token)

  const adjusted = newAttributes()
  for (const attribute of token.attrs) adjusted[attribute.name] = attribute.value
  const element = stack.add(token.tagName, adjusted, html.NS.SVG)
  if (!selfClosing) stack.enter(element, { name, kind: 'svg', flags: 0 })
}

export function endSvgTag(stack: OpenElements, { name, kind }: Tag): void {
  const position = stack.findBy((open) => open.name === name || open.kind !== 'svg', 0)
  if (stack.tags[position]!.kind === 'svg') stack.closeAt(position)
  else if (kind !== 'inline' || stack.find(name, SPECIAL) > 0) giveUp()
}
