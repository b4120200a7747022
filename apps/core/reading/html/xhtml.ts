const VOID_ELEMENT = /^(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/i
/** Elements whose content an HTML parser reads as text, so that one left open swallows the page. */
const RAW_TEXT_ELEMENT = /^(?:script|style|title|textarea|iframe|noscript)$/i
/** Scripts are matched whole, so that the markup in their strings is ignored. */
const EMPTY_ELEMENT_OR_SCRIPT =
  /<([a-z][\w:-]{0,40})((?:\s[^<>]*)?)\/>|<script\b[^<>]*>[^]*?(?:<\/script|$)/gi

/**
 * In XHTML, `<script src="a.js"/>` is a whole element, but to an HTML parser it is only a start tag. Browsers
 * parse a page served as HTML that way too, so there only the elements that would swallow the page are closed.
 */
export function closingEmptyElements(text: string, contentType = ''): string {
  const isXml = /^[^;]*[/+]xml/i.test(contentType)
  if (!isXml && !/^\s*<\?xml/.test(text)) return text
  return text.replace(EMPTY_ELEMENT_OR_SCRIPT, (whole, name: string | undefined, attributes: string) => {
    if (name === undefined || (isXml ? VOID_ELEMENT.test(name) : !RAW_TEXT_ELEMENT.test(name))) return whole
    return `<${name}${attributes}></${name}>`
  })
}
