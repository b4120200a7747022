import { joinUrl, nameOf, splitUrl } from '../query.ts'

/** These are never anything else. */
const SURE_NAMES = String.raw`jsessionid|phpsessid|aspsessionid\w*|oscsid|zenid|cfid|cftoken|force_sid`
const SURE_NAME = new RegExp(`^(?:${SURE_NAMES})=`, 'i')
const SESSION_NAME = new RegExp(String.raw`^(?:\w*sess(?:ion)?[_-]?(?:id|key|token)\w*|${SURE_NAMES})$`, 'i')
/** These also name a store, a story or a sitting of a parliament, so the value has to look random. */
const POSSIBLE_SESSION_NAME = /^(?:sid|s|sess|session|session[_-]?id)$/i
const RANDOM_VALUE = /^(?=.*\d)(?=.*[a-z])(?:[a-z\d,]{20,}|[\da-f-]{32,})$/i
const PATH_PARAMETER = /;(?:jsessionid|phpsessid|sessionid|sid)=[^/;?#]*/gi
/** ASP.NET without cookies, as in /(S(lit3py55t21z5v55vlm25s55))/page.aspx. */
const PATH_SEGMENT = /\/\((?:[A-Z]\([\w-]+\))+\)(?=\/)/g

/** A quick test that most URLs fail. */
const MAY_HAVE_ONE = /sess|sid=|zenid|cfid|cftoken|[?&]s=|\/\(/i
const LONGEST_NAME = 40

function isSessionParameter(parameter: string): boolean {
  const end = parameter.indexOf('=')
  if (end === -1 || end > LONGEST_NAME) return false
  const name = parameter.slice(0, end)
  return POSSIBLE_SESSION_NAME.test(name)
    ? RANDOM_VALUE.test(parameter.slice(end + 1))
    : SESSION_NAME.test(name)
}

/** A URL without the parameters that hold the visitor's session id. Relative links lead from it where they did. */
export function withoutSessionParameters(url: string): string {
  if (!MAY_HAVE_ONE.test(url)) return url
  const [, path = '', query, fragment = ''] = /^([^?#]*)(?:\?([^#]*))?(.*)$/s.exec(url) ?? []
  const kept = query?.split('&').filter((parameter) => !isSessionParameter(parameter)) ?? []
  return path.replace(PATH_PARAMETER, '') + (kept.length > 0 ? `?${kept.join('&')}` : '') + fragment
}

/** An absolute or relative URL without the visitor's session id. All else stays as it was written. */
export function withoutSessionIds(url: string): string {
  if (!MAY_HAVE_ONE.test(url)) return url
  return withoutSessionParameters(url).replace(/^[^?#]*/, (path) => path.replace(PATH_SEGMENT, ''))
}

/** As most frameworks write one. Things are seldom named so, but often by a UUID or a slug. */
const USUAL_ID = /=(?:[\da-f]{32}|[\da-v]{26})$/i
/** Any other id has to stand in this many different links. */
const LEAST_LINKS = 3

function looksRandom(parameter: string): boolean {
  const value = parameter.slice(parameter.indexOf('=') + 1)
  return value.length >= 16 && value.split(/\d[a-z]|[a-z]\d/i, 4).length === 4
}

/** The parameters of a page's links that hold the visitor's session id, of those whose name leaves a doubt. */
function idsAmong(links: string[], askedUrl: string): Set<string> {
  const places = new Map<string, Set<string>>()
  const firstAt = new Map<string, string>()
  const naming = new Set<string>()
  for (const link of links.filter((one) => MAY_HAVE_ONE.test(one))) {
    const bare = withoutSessionIds(link)
    for (const parameter of splitUrl(link).parameters.filter(isSessionParameter)) {
      const place = `${nameOf(parameter)} ${bare}`
      if ((firstAt.get(place) ?? parameter) !== parameter) naming.add(nameOf(parameter))
      firstAt.set(place, parameter)
      places.set(parameter, (places.get(parameter) ?? new Set<string>()).add(bare))
    }
  }
  const asked = new Set(splitUrl(askedUrl).parameters)
  const ids = [...places]
    .filter(([one, { size }]) => size >= LEAST_LINKS || USUAL_ID.test(one))
    .map(([one]) => one)
  return new Set(ids.filter((one) => looksRandom(one) && !asked.has(one) && !naming.has(nameOf(one))))
}

/**
 * Gives a function that takes the session ids out of a page's links. It asks for more evidence than a comparison
 * does, since a wrong guess would lose a page: the value must not have been asked for as part of `askedUrl`, nor be
 * all that tells two of the links apart. `keepsSegment` leaves an id that is a segment of the path, since relative
 * links depend on it.
 */
export function sessionRemover(
  links: string[],
  askedUrl: string,
  keepsSegment: boolean,
): (url: string) => string {
  const ids = idsAmong(links, askedUrl)
  return (url) => {
    if (!MAY_HAVE_ONE.test(url)) return url
    const { path, parameters } = splitUrl(url)
    return joinUrl({
      path: keepsSegment ? withoutSessionParameters(path) : withoutSessionIds(path),
      parameters: parameters.filter((one) => !ids.has(one) && !SURE_NAME.test(one)),
    })
  }
}
