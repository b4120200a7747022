import { once } from '../../once.ts'

const STATES = {
  US: 'AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY,Alabama,Alaska,Arizona,Arkansas,California,Colorado,Connecticut,Delaware,Florida,Hawaii,Idaho,Illinois,Indiana,Iowa,Kansas,Kentucky,Louisiana,Maine,Maryland,Massachusetts,Michigan,Minnesota,Mississippi,Missouri,Montana,Nebraska,Nevada,New Hampshire,New Jersey,New Mexico,New York,North Carolina,North Dakota,Ohio,Oklahoma,Oregon,Pennsylvania,Rhode Island,South Carolina,South Dakota,Tennessee,Texas,Utah,Vermont,Virginia,Washington,West Virginia,Wisconsin,Wyoming,USA,US',
  CA: 'AB BC MB NB NS ON QC SK,Alberta,British Columbia,Manitoba,Nova Scotia,Ontario,Quebec,Québec,Saskatchewan',
  AU: 'ACT NSW QLD TAS VIC,New South Wales,Queensland',
  GB: 'UK,England,Scotland,Wales,Northern Ireland',
}

/** Countries by their names in a few languages, and by the states that addresses end with. */
const countries = once((): Map<string, string> => {
  const byName = new Map<string, string>()
  const letters = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'.split('')
  const codes = letters.flatMap((first) => letters.map((second) => first + second))
  for (const language of ['en', 'de', 'fr', 'es', 'pt', 'it', 'nl']) {
    const names = new Intl.DisplayNames(language, { type: 'region', fallback: 'none', style: 'long' })
    for (const code of codes) byName.set(names.of(code) ?? '', code)
  }
  byName.delete('')
  for (const [country, list] of Object.entries(STATES)) {
    const [short = '', ...long] = list.split(',')
    for (const name of [...short.split(' '), ...long]) byName.set(name, country)
  }
  return byName
})

/** The country of a place such as `Lyon, France` or `Austin, TX 78701`. */
export function countryOf(place: string): string | null {
  const parts = place
    .slice(0, 200)
    .replace(/ \(.*|,? [\d-]{4,10}$/, '')
    .split(/, ?| - /)
  const found = parts.slice(-2).map((part) => countries().get(part))
  // In "Toronto, ON, CA" the last part is no state.
  return (parts.length > 2 && found[1] ? (found[0] ?? found[1]) : found.at(-1)) ?? null
}

/** Places with many jobs that no time zone is named after. */
const OTHER_PLACES =
  'San Francisco,San Diego,San Jose,Seattle,Boston,Austin,Dallas,Houston,Atlanta,Miami,Philadelphia,Montreal,Ottawa,Manchester,Edinburgh,Munich,München,Hamburg,Frankfurt,Barcelona,Milan,Tel Aviv,Bangalore,Bengaluru,Mumbai,Hyderabad,Pune,Chennai,Beijing,Europe,EMEA,APAC,Worldwide'

/** Time zones are named after large cities, which saves keeping a long list. */
const cities = once((): Set<string> => {
  const zones = Intl.supportedValuesOf('timeZone').flatMap(
    (zone) => /^(?:Africa|America|Asia|Australia|Europe)\/(\w+)$/.exec(zone)?.[1]?.replaceAll('_', ' ') ?? [],
  )
  return new Set([...zones, ...OTHER_PLACES.split(',')])
})

const PLACE_SHAPE = /^\p{Lu}[\p{L} .'’-]{1,35}(?:, [\p{L}\d .'’-]{2,35}){0,3}(?: \(.{2,20}\))?$/u

function isOnePlace(text: string): boolean {
  if (text.length < 4 || !PLACE_SHAPE.test(text)) return false
  const [first = '', second = ''] = text.replace(/ \(.*/, '').split(', ')
  // Some systems write the country first, as in "USA, WA, Seattle".
  const isReversed = countries().has(first) && countries().get(first) === countries().get(second)
  return countryOf(text) !== null || cities().has(first) || isReversed
}

/** Whether a text with no label is the name of a place, or a list that holds one. */
export function isPlace(text: string): boolean {
  const parts = text.replace(/^(Remote|Hybrid) [-–] /, '$1, ').split(/ \/ |; | or /, 10)
  return parts.some(isOnePlace) && parts.every((part) => PLACE_SHAPE.test(part))
}
