import type { Element } from 'domhandler'
import { neighbour } from '../../../html/elements.ts'
import { elementsNamed, parseHtml, TooComplex } from '../../../html/parse.ts'
import { isHidden } from '../../../html/text.ts'
import { isPixel, steadyAddress } from './addresses.ts'
import { isNamed, soleText } from './elements.ts'
import type { Reading } from './reading.ts'

/** Where scripts keep an address until the image is scrolled to. Beside one of these, `src` is a placeholder. */
const LAZY_SOURCES =
  'data-src data-lazy-src data-original data-original-src data-lazy data-lazyload data-echo data-actualsrc'.split(
    ' ',
  )
const LAZY_SETS = ['data-srcset', 'data-lazy-srcset', 'data-original-set']
const PLACEHOLDER = /(?:^|\/)(?:blank|spacer|pixel|transparent|placeholder|loading|lazy|1x1)\.\w+(?:$|\?)/i
const MOST_SOURCES = 50
/** An address may hold commas, so only a comma at its end or after its size starts the next. */
const CANDIDATE = /([^\s,](?:\S*[^\s,])?)(?:,+|\s*([^,]*))/g

function largestOf(srcset = ''): string | undefined {
  let largest: { address?: string; size: number } = { size: 0 }
  for (const [, address, descriptor] of srcset.matchAll(CANDIDATE)) {
    const size = Number.parseFloat(descriptor ?? '') || 1
    if (size > largest.size && !address?.startsWith('data:')) largest = { address, size }
  }
  return largest.address
}

/** The addresses that an `<img>` or a `<source>` gives, the likeliest first. */
function* candidatesOf({ attribs }: Element, fallback?: Element): Generator<string | undefined> {
  // The same attributes are also used as flags.
  for (const name of LAZY_SOURCES) if (/[./]/.test(attribs[name] ?? '')) yield attribs[name]
  for (const name of LAZY_SETS) yield largestOf(attribs[name])
  if (fallback && /lazy/i.test(attribs.class ?? '')) yield fallback.attribs.src
  if (!PLACEHOLDER.test(attribs.src ?? '')) yield attribs.src
  yield largestOf(attribs.srcset)
}

function ownAddress(element: Element, baseUrl: string, fallback?: Element): string | null {
  for (const candidate of candidatesOf(element, fallback)) {
    const url = candidate && steadyAddress(candidate, baseUrl)
    if (url) return url
  }
  return null
}

function imagesInside(noscript: Element): Element[] {
  const markup = soleText(noscript.children[0])
  try {
    return /<img\s/i.test(markup) ? [...elementsNamed(parseHtml(markup), 'img')] : []
  } catch (error) {
    if (error instanceof TooComplex) return []
    throw error
  }
}

/** Null for an image with no address on the web, or one that nobody sees. */
export function imageAddress(image: Element, { baseUrl }: Reading): string | null {
  if (isPixel(image) && !LAZY_SOURCES.some((name) => name in image.attribs)) return null
  const picture = isNamed(image.parent, 'picture') ? image.parent : null
  const next = neighbour(image, 'next') ?? (picture && neighbour(picture, 'next'))
  const fallback = isNamed(next, 'noscript') ? imagesInside(next).find((other) => !isPixel(other)) : undefined
  const sources = picture?.children.slice(0, MOST_SOURCES).filter((child) => isNamed(child, 'source')) ?? []
  for (const element of [image, ...sources, fallback]) {
    const url = element && ownAddress(element, baseUrl, fallback)
    if (url) return url
  }
  return steadyAddress(image.attribs.src ?? '', baseUrl)
}

/** The images of a `<noscript>`, unless they stand in for an image beside it. */
export function fallbackImages(noscript: Element, reading: Reading): Element[] {
  const [previous, next] = [neighbour(noscript, 'prev'), neighbour(noscript, 'next')]
  if (isNamed(previous, 'img') || isNamed(previous, 'picture')) return []
  const lazyAddress = isNamed(next, 'img') ? imageAddress(next, reading) : null
  return imagesInside(noscript).filter(
    (image) => !isHidden(image) && imageAddress(image, reading) !== lazyAddress,
  )
}
