import { type Document, type Element, isTag } from 'domhandler'
import { jsonValues } from '../extract/json-path.ts'
import { treesOf } from '../follow/markup-links.ts'
import { type Body, sentCharset } from '../formats/body.ts'
import { allElements } from '../html/elements.ts'
import { baseUrlOf, relations } from '../links.ts'
import { documentOf, webPageOf } from '../read-body.ts'
import { robotsDirectives } from '../signals.ts'
import { tidyFoundUrl, withoutFragment } from '../urls.ts'
import { isButton } from './controls.ts'
import { outputCharset, resolveUrl } from './encoding.ts'
import { readForms } from './forms.ts'
import { headerTargets } from './link-header.ts'
import type { NextPage, Paginate } from './navigation.ts'
import { findNextLink, isSwitchedOff } from './next-link.ts'
import { hrefScript } from './postback.ts'
import { quoted } from './refusals.ts'
import { formSentBy, submit, submitsForm } from './submit.ts'

const NONE: NextPage = { kind: 'none' }
const MAX_CURSOR_BYTES = 256 * 1024
const USE_PARAM = 'Find the request that it makes, and page through that with "param".'
const IDLE_SCRIPT =
  /^(?:javascript:|void[ (]*0?\)?|return(?: false)?|(?:event|e)\.preventDefault\(\)|[\s;])*$/i
/** Attributes by which a page's scripts know what a click should do. */
const SCRIPT_HOOK =
  /click|^(?:data-)?hx-(?:get|post)$|^data-(?:[\w-]*page(?:-?(?:number|num|no|index))?|url|href|offset|action)$/
/** Tells a relative URL from a cursor, which may have slashes too. */
const URL_SHAPE = /^(?:https?:|\.{0,2}\/)|\?|^[\w.-]+(?:\/[\w.-]*)+$|\.(?:json|php|aspx?|jsp|html?|xml)$/i

function unusable(message: string): NextPage {
  return { kind: 'unusable', message }
}

/** Unlike a found link, it keeps parameters that look like tracking: any of them may be the cursor. */
function linkTo(href: string, base: string, charset: string = 'utf-8'): NextPage {
  const url = resolveUrl(href, base, charset)
  if (url && tidyFoundUrl(url.href, base) !== null) return { kind: 'link', url: withoutFragment(url.href) }
  return unusable(`The next link, ${quoted(href)}, is not an http or https URL that can be requested.`)
}

function isScripted(element: Element): boolean {
  const isIdle = (script: string): boolean => script.length < 100 && IDLE_SCRIPT.test(script)
  if (isButton(element) || !isIdle(hrefScript(element) ?? '')) return true
  return Object.entries(element.attribs).some(([name, value]) => SCRIPT_HOOK.test(name) && !isIdle(value))
}

/** Where a click on the element leads. */
function click(body: Body, url: string, document: Document, element: Element): NextPage {
  if (isSwitchedOff(element)) return NONE
  if (body.format?.isWebPage && submitsForm(element)) {
    const page = readForms(body.text, url, sentCharset(body))
    // Both parsers make the same tree.
    const clicked = allElements(page.document)[allElements(document).indexOf(element)]
    const form = clicked && formSentBy(page, clicked)
    if (form) return submit(page, form, clicked)
  }
  const href = element.attribs.href?.trim() ?? ''
  if (href !== '' && !href.startsWith('#') && hrefScript(element) === null) {
    const charset = body.format?.isWebPage ? outputCharset(sentCharset(body)) : 'utf-8'
    return linkTo(href, baseUrlOf(document, url), charset)
  }
  if (!isScripted(element) && !/^#.*[/=]/.test(href)) return NONE
  return unusable(`The next link runs a script, which Treadlight cannot follow. ${USE_PARAM}`)
}

function isRelNext(element: Element): boolean {
  if (!/^(?:a|area|(?:\w+:)?link)$/.test(element.name) || !relations(element).includes('next')) return false
  // An entry of a feed may have a next of its own.
  return !(element.parent && isTag(element.parent) && /^(?:entry|item)$/.test(element.parent.name))
}

function byRelation(body: Body, url: string): NextPage {
  const inHeader = headerTargets(body.headers.link, 'next').find(Boolean)
  if (inHeader) return linkTo(inHeader, url)
  const document = documentOf(body)
  if (!document) return NONE
  const links = allElements(document).filter(isRelNext).slice(0, 5)
  const leads = links.map((link) => click(body, url, document, link)).filter(({ kind }) => kind !== 'none')
  return leads.find(({ kind }) => kind !== 'unusable') ?? leads[0] ?? NONE
}

function bySelector(body: Body, url: string, selector: string): NextPage {
  const document = documentOf(body)
  if (!document) return NONE
  const link = treesOf({ document })
    .map((root) => findNextLink(root, selector))
    .find(Boolean)
  if (link !== 'ambiguous') return link ? click(body, url, document, link) : NONE
  return unusable(
    `${quoted(selector)} holds several links, and none of them says "next". Select the next link itself.`,
  )
}

function isEmpty(value: unknown): boolean {
  if (value === null || value === undefined || value === '' || value === false) return true
  return typeof value === 'object' && Object.keys(value).length === 0
}

function byJson(body: Body, url: string, path: string, isCursor: boolean): NextPage {
  if (!body.format || !('parseValue' in body.format)) {
    return unusable(`The answer is not JSON, so it has nothing at ${quoted(path)}.`)
  }
  // A path through a list finds a value in each item, and the last item's leads on.
  const value = jsonValues(body.format.parseValue(body.text), path).at(-1)
  if (isEmpty(value)) return NONE
  if (isCursor) {
    const isTooLong = Buffer.byteLength(JSON.stringify(value)) > MAX_CURSOR_BYTES
    return isTooLong
      ? unusable(`The cursor at ${quoted(path)} is over ${MAX_CURSOR_BYTES / 1024} KB.`)
      : { kind: 'cursor', value }
  }
  const href = typeof value === 'object' ? jsonValues(value, 'href')[0] : value
  if (typeof href === 'string' && URL_SHAPE.test(href.trim())) return linkTo(href, url)
  return unusable(
    `The value at ${quoted(path)} is not a URL. If it is a cursor or a page number, name its parameter in "param".`,
  )
}

export function reportsError({ format, text }: Body): boolean {
  if (!format || !('parseValue' in format) || format.isTable || !/"errors?"/i.test(text)) return false
  const value = format.parseValue(text)
  const entries = Array.isArray(value) ? [] : Object.entries(value ?? {})
  return entries.some(([key, error]) => /^errors?$/i.test(key) && !isEmpty(error) && error !== 0)
}

export function nextPage(body: Body, url: string, paginate: Paginate, productToken: string): NextPage {
  const { link, json, param } = paginate === true ? ({} as Exclude<Paginate, true>) : paginate
  if (json !== undefined) return byJson(body, url, json, param !== undefined)
  if (link === undefined && param !== undefined) return NONE
  const next = link === undefined ? byRelation(body, url) : bySelector(body, url, link)
  if (next.kind !== 'link') return next
  const document = webPageOf(body)
  return robotsDirectives(document, body.headers, productToken).has('nofollow') ? { kind: 'nofollow' } : next
}
