import { isDocument } from 'domhandler'
import { elementsNamed } from '../../../html/parse.ts'
import { ownText } from '../../../html/text.ts'
import { embeddedJson } from '../../embedded-json.ts'
import type { Page } from '../../page.ts'
import { isItem, newItem, type Item, type Value } from '../../structured-data/item.ts'
import { jsonLdGraph } from '../../structured-data/json-ld.ts'
import { nameKey } from './names.ts'

/** The names that programs give to schema.org's properties, in lower case and without `_`. */
const PROPERTIES = Object.entries({
  title: 'jobtitle title positiontitle postingtitle jobopeningname name text',
  hiringorganization:
    'companyname employername organizationname hiringorganization company employer organization',
  joblocation:
    'joblocation jobpostlocation locationname formattedlocation locationstext location locations city',
  joblocationtype: 'workplacetype workplace remotetype locationtype',
  employmenttype: 'employmenttype jobtype timetype typeofemployment contracttype',
  dateposted:
    'dateposted posteddate postedat publishedat publisheddate publishedon firstpublished publicationdate',
  validthrough: 'validthrough closingdate applicationdeadline deadline',
  basesalary: 'basesalary salary salaryrange payrange',
  description: 'jobdescription descriptionhtml description content',
}).map(([property, keys]) => ({ property, keys: keys.split(' ') }))

const JOB_KEY =
  /["'](?:job(?:_?(?:title|post\w*|description|details?|data|id))?|posting|vacancy|employment_?type)["'] ?:/i
const OTHER_TYPE = /^(?:product|event|person|\w*article)$/i
const LONGEST_SCRIPT = 2_000_000
const MOST_SCRIPTS = 5

function asPosting(item: Item): Item {
  const own = new Map([...item.properties].map(([key, values]) => [key.replaceAll('_', ''), values]))
  const posting = newItem(null)
  for (const { property, keys } of PROPERTIES) {
    // A number or a short code in such a place is a key into another table.
    const isValue = (value: unknown): boolean =>
      property.startsWith('date') ||
      (typeof value === 'string' ? !/^\d+$|^[\da-f-]{20,}$/.test(value) : typeof value === 'object')
    const values = keys.map((key) => own.get(key)?.filter(isValue)).find((found) => found?.length)
    if (values) posting.properties.set(property, values)
  }
  const payKey = [...own.keys()].find((key) =>
    /^(?:salary|compensation)\w*(?:summary|text|description)$/.test(key),
  )
  if (payKey && !posting.properties.has('basesalary'))
    posting.properties.set('basesalary', own.get(payKey) ?? [])
  if ((own.get('isremote') ?? own.get('remote'))?.[0] === true)
    posting.properties.set('joblocationtype', ['TELECOMMUTE'])
  return posting
}

function scriptItems(page: Page): Item[] {
  if (!page.root || !isDocument(page.root)) return []
  const scripts = elementsNamed(page.root, 'script').filter((script) => {
    const text = ownText(script)
    const isState =
      script.attribs.type === 'application/json' || /^[^{(]{0,200}=\s*\{/.test(text.slice(0, 300))
    return isState && text.length <= LONGEST_SCRIPT && JOB_KEY.test(text)
  })
  return jsonLdGraph(scripts.slice(0, MOST_SCRIPTS).map((script) => embeddedJson(script, undefined, page)))
    .items
}

function isJob({ properties }: Item): boolean {
  const isPlaced = ['joblocation', 'employmenttype', 'basesalary'].some((key) => properties.has(key))
  return isPlaced && typeof properties.get('title')?.[0] === 'string'
}

/** The posting that a JSON response is, or wraps, under schema.org's names. */
export function postingInJson(page: Page): Item | undefined {
  const [root, ...others] = page.structuredData.jsonLd().top
  if (!root || others.length > 0) return undefined
  const wrapped = [...root.properties.values()].flatMap((values) =>
    values.length === 1 ? values.filter(isItem) : [],
  )
  // A person or a shop has a name and a location too.
  const isPosting = (item: Item): boolean =>
    isJob(item) && (page.isEntry || (item.properties.has('description') && item.properties.size > 3))
  return [root, ...wrapped]
    .filter(({ types }) => !types.some((type) => OTHER_TYPE.test(type)))
    .map(asPosting)
    .find(isPosting)
}

/** The posting in a script's state. State also holds other jobs, so it must have a title that the page shows. */
export function postingInScripts(page: Page, shownTitles: string[]): Item | undefined {
  const titles = new Set(shownTitles.map(nameKey))
  const isShown = (value: Value): boolean =>
    typeof value === 'string' && value.length < 300 && titles.has(nameKey(value))
  const found = scriptItems(page)
    .filter(({ properties, types }) => properties.size > 1 && !types.some((type) => OTHER_TYPE.test(type)))
    .map(asPosting)
    .filter((item) => isJob(item) && item.properties.get('title')?.some(isShown))
  // Two jobs may share a title. The page's own is the one that is described.
  const described = found.filter(({ properties }) => properties.has('description'))
  const [first, ...others] = described.length > 0 ? described : found
  const placeOf = (item: Item): unknown => item.properties.get('joblocation')?.[0]
  return first && others.every((other) => placeOf(other) === placeOf(first)) ? first : undefined
}
