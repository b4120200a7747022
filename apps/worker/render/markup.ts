// The source of functions that read the document. They run in the browser.

/** Gives every element under a root, those in open shadow roots included. */
export const ALL_ELEMENTS = `(root) => {
  const elements = [...root.querySelectorAll('*')]
  for (const { shadowRoot } of elements) {
    if (shadowRoot instanceof ShadowRoot) for (const inner of shadowRoot.querySelectorAll('*')) elements.push(inner)
  }
  return elements
}`

/**
 * Gives the document as a reader sees it: a shadow root's content is in its host, and a slot is replaced by
 * what fills it. That takes a copy, in a document that runs no scripts and loads nothing.
 */
const FLAT_DOCUMENT = `() => {
  const isHost = (node) => node.shadowRoot instanceof ShadowRoot
  if (!Array.prototype.some.call(document.querySelectorAll('*'), isHost)) return document

  const shownIn = (node) => {
    if (node instanceof HTMLSlotElement && node.assignedNodes().length > 0) return node.assignedNodes()
    if (!isHost(node)) return [...node.childNodes]
    // These are never shown, but may hold data.
    const data = [...node.querySelectorAll(':scope > :is(script, meta, link, template)')]
    return [...node.shadowRoot.childNodes, ...data.filter((element) => !element.assignedSlot)]
  }
  const flat = document.cloneNode(false)
  const hosts = []
  const pending = [[document.documentElement, flat]]
  while (pending.length > 0) {
    const [node, parent] = pending.pop()
    const isInShadow = (node instanceof HTMLStyleElement || node instanceof HTMLSlotElement) && node.getRootNode() !== document
    // Outside its shadow root, a style sheet would apply to the whole page.
    if (isInShadow && node instanceof HTMLStyleElement) continue
    const isBareSlot = isInShadow && node.getAttributeNames().every((name) => name === 'name' || name === 'slot')
    const copy = isBareSlot ? parent : parent.appendChild(flat.importNode(node, false))
    if (node instanceof HTMLTemplateElement) copy.content.append(flat.importNode(node.content, true))
    if (isHost(node)) hosts.push(copy)
    for (const child of shownIn(node).toReversed()) pending.push([child, copy])
  }

  // A parser ends a paragraph at a block, and a link at a link, unless an <object> stands between them.
  const blocks = 'article, aside, blockquote, details, div, dl, fieldset, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, li, nav, ol, p, pre, section, table, ul'
  for (const host of hosts) {
    if (!(host.closest('p') && host.querySelector(blocks)) && !(host.closest('a') && host.querySelector('a'))) continue
    const fence = flat.createElement('object')
    while (host.firstChild) fence.append(host.firstChild)
    host.append(fence)
  }
  return flat
}`

export const LOOK = `(selector) => {
  const isParsed = document.readyState !== 'loading'
  if (selector === undefined) return { isParsed, isFound: false }
  try {
    if (document.querySelector(selector)) return { isParsed, isFound: true }
  } catch {
    return { isParsed, isFound: null }
  }
  return { isParsed, isFound: isParsed && (${FLAT_DOCUMENT})().querySelector(selector) !== null }
}`

export const MARKUP = `(most) => {
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : ''
  const markup = doctype + ((${FLAT_DOCUMENT})().documentElement?.outerHTML ?? '')
  return markup.length > most ? null : markup.toWellFormed()
}`
