import type { Document } from 'domhandler'
import { type Body, sentCharset, storable } from './formats/body.ts'
import { schemaTypes } from './extract/structured-data/structured-data.ts'
import { elementsNamed } from './html/elements.ts'
import { visibleText } from './html/text.ts'
import { baseUrlOf, linkTarget, relations } from './links.ts'
import { readForms } from './navigation/forms.ts'
import { headerLinks } from './navigation/link-header.ts'
import { searchForms } from './navigation/survey-forms.ts'
import { findPager } from './navigation/survey-pager.ts'
import { webPageOf } from './read-body.ts'
import type { RedactionCounts, Survey } from './reading.ts'
import { pageSignals, robotsDirectives } from './signals.ts'

/** A link from a `<link>`, a `Link` header or an anchor. Only anchors have a label. */
interface Pointer {
  url: string
  rel: string[]
  type: string
  label: string
}

const MAX_LISTED = 20
/** Characters of text under which a page with scripts is taken for an empty shell. */
const SHELL_TEXT = 200
const MAX_LABEL = 80
/** Forms may need a slower parser, which must not make a very large page fail its preflight. */
const MAX_FORM_TEXT = 2_000_000

const FEED_TYPE = /(?:rss|atom|rdf)\+xml|feed\+json/
const FEED_URL = /[/.](?:feed|rss|atom)(?:\.xml|\.json|\/)?(?:\?|$)/i
const API_RELATIONS = new Set(['service-desc', 'service-doc', 'api-catalog', 'api', 'https://api.w.org/'])
const API_URL =
  /^https?:\/\/(?:api|developers?)\.|\/(?:api|api-?docs|developers?|graphql|open-?data)\/?$|\/(?:openapi|swagger)\b/i
const API_LABEL =
  /\bapis?\b|^(?:for )?developers$|open data|datos abiertos|dados abertos|données ouvertes|offene daten|dati aperti/i
const SITEMAP_URL = /sitemap[^/?]{0,60}\.(?:xml|txt)(?:\.gz)?(?:\?|$)/i

/** Best first: terms of use speak to a crawler more than terms of sale or a legal notice do. */
const TERMS_LABELS = [
  /terms of (?:use|service)|conditions of use|nutzungsbedingungen|conditions (?:générales )?d.utilisation|\bcgu\b|(?:condiciones|términos|termos|condições) de (?:uso|servicio|serviço|utilização)|(?:termini|condizioni) d(?:.uso|i utilizzo|i servizio)|gebruiksvoorwaarden|användarvillkor|käyttöehdot|kullanım (?:koşulları|şartları)|пользовательское соглашение|условия использования|利用規約|使用条款|服务条款|使用條款|服務條款|이용 ?약관|شروط الاستخدام/i,
  /^terms$|terms (?:and|&) conditions|\bt&cs?\b|\bagb\b|geschäftsbedingungen|conditions générales|\bcgv\b|términos y condiciones|condiciones generales|termos e condições|termini e condizioni|voorwaarden|regulamin|villkor|vilkår|betingelser|obchodní podmínky|الشروط والأحكام/i,
  /^legal$|legal notice|aviso legal|mentions légales|note legali/i,
]
const TERMS_URL =
  /\/(?:terms(?:[-_]?(?:of[-_]?(?:use|service)|(?:and[-_]?)?conditions))?|tos|agb|cgu)(?:\.\w+|\/)?(?:\?|$)/i

function headerPointers(header: string, base: string): Pointer[] {
  return headerLinks(header).flatMap(({ href, rel, type }) => {
    const url = linkTarget(href, base)
    return url ? [{ url, rel, type, label: '' }] : []
  })
}

function pagePointers(document: Document, base: string): Pointer[] {
  return [...elementsNamed(document, 'link'), ...elementsNamed(document, 'a')].flatMap((element) => {
    const { href, type = '', title = '' } = element.attribs
    const url = href?.startsWith('#') ? null : linkTarget(href, base)
    const label = element.name === 'a' ? visibleText(element) || title : ''
    return url
      ? [
          {
            url,
            rel: relations(element),
            type: type.toLowerCase(),
            label: label.length > MAX_LABEL ? '' : label,
          },
        ]
      : []
  })
}

function isFeed({ url, type, label }: Pointer): boolean {
  return FEED_TYPE.test(type) || FEED_URL.test(url) || /^(?:rss|atom)(?:[ -]feed)?$/i.test(label)
}

function isApi({ url, rel, type, label }: Pointer): boolean {
  if (rel.some((relation) => API_RELATIONS.has(relation))) return true
  if (rel.includes('alternate')) return /^application\/(?:ld\+|vnd\.api\+)?json|^text\/csv/.test(type)
  return label !== '' && (API_URL.test(url) || API_LABEL.test(label))
}

function termsUrl(pointers: Pointer[]): string | null {
  const tests: ((pointer: Pointer) => boolean)[] = [
    ({ rel }) => rel.includes('terms-of-service'),
    ...TERMS_LABELS.map((pattern) => (pointer: Pointer) => pattern.test(pointer.label)),
    ({ url }) => TERMS_URL.test(url),
  ]
  // A site's own terms are in its footer, after any link to a promotion's.
  return tests.map((test) => pointers.findLast(test)).find(Boolean)?.url ?? null
}

function needsScripts(document: Document): boolean {
  const runsScripts = elementsNamed(document, 'script').some(({ attribs }) =>
    /^$|script|module/i.test(attribs.type ?? ''),
  )
  return runsScripts && visibleText(document).length < SHELL_TEXT
}

/** `body` is the redacted one, and `personalData` what was taken from it. */
export function surveyBody(
  body: Body,
  url: string,
  productToken: string,
  personalData: RedactionCounts,
): Survey {
  const document = webPageOf(body)
  const pointers = [
    ...headerPointers(body.headers.link ?? '', url),
    ...(document ? pagePointers(document, baseUrlOf(document, url)) : []),
  ]
  const hasForms = document !== null && elementsNamed(document, 'form').length > 0
  const urlsOf = (test: (pointer: Pointer) => boolean): string[] =>
    [...new Set(pointers.filter(test).map((pointer) => pointer.url))].slice(0, MAX_LISTED)

  return {
    feeds: urlsOf(isFeed),
    apis: urlsOf(isApi),
    sitemaps: urlsOf((pointer) => pointer.rel.includes('sitemap') || SITEMAP_URL.test(pointer.url)),
    termsUrl: termsUrl(pointers),
    structuredData: document ? schemaTypes(document).map(storable) : [],
    personalData,
    signals: pageSignals(document, body.text, url, robotsDirectives(document, body.headers, productToken)),
    needsScripts: document !== null && needsScripts(document),
    pager: findPager(body, url, productToken),
    forms: hasForms ? searchForms(readForms(body.text.slice(0, MAX_FORM_TEXT), url, sentCharset(body))) : [],
  }
}
