import { joinUrl, nameOf, splitUrl } from '../query.ts'

const SESSION_NAME =
  /^(?:\w*sess(?:ion)?[_-]?(?:id|key|token)\w*|phpsessid|aspsessionid\w*|oscsid|zenid|cfid|cftoken|force_sid)$/i
/** These also name a store, a story or a sitting of a parliament, so the value has to look random. */
const POSSIBLE_SESSION_NAME = /^(?:sid|s|sess|session|session[_-]?id)$/i
const RANDOM_VALUE = /^(?=.*\d)(?=.*[a-z])(?:[a-z\d,]{20,}|[\da-f-]{32,})$/i
const TOKEN = /=(?=.*\d)[\w%,.!*~-]{16,}$/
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

/** These are never anything else. */
const SURE_NAME = /^(?:jsessionid|phpsessid|aspsessionid\w*|oscsid|zenid|cfid|cftoken|force_sid)=/i

/**
 * Gives a function that takes the session ids out of a page's links. It asks for more evidence than a comparison
 * does, since a wrong guess would lose a page: a value has to look random, must not have been asked for as part of
 * `askedUrl`, and must not be all that tells two of the links apart. `keepsSegment` leaves one that is a segment of the
 * path, since relative links depend on it.
 */
export function sessionRemover(
  links: string[],
  askedUrl: string,
  keepsSegment: boolean,
): (url: string) => string {
  const naming = new Set(splitUrl(askedUrl).parameters)
  const firstSeen = new Map<string, string>()
  const namingNames = new Set<string>()
  for (const link of links.filter((one) => MAY_HAVE_ONE.test(one))) {
    const bare = withoutSessionIds(link)
    for (const parameter of splitUrl(link).parameters.filter(isSessionParameter)) {
      const place = `${nameOf(parameter)} ${bare}`
      if ((firstSeen.get(place) ?? parameter) !== parameter) namingNames.add(nameOf(parameter))
      firstSeen.set(place, parameter)
    }
  }
  const isId = (parameter: string): boolean =>
    SURE_NAME.test(parameter) ||
    (isSessionParameter(parameter) &&
      TOKEN.test(parameter) &&
      !naming.has(parameter) &&
      !namingNames.has(nameOf(parameter)))
  return (url) => {
    if (!MAY_HAVE_ONE.test(url)) return url
    const { path, parameters } = splitUrl(url)
    return joinUrl({
      path: (keepsSegment ? withoutSessionParameters : withoutSessionIds)(path),
      parameters: parameters.filter((one) => !isId(one)),
    })
  }
}
