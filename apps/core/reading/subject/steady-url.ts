import { withoutSessionIds } from './session-ids.ts'

const TRACKING =
  /^(?:utm_|mc_|_hs|_g[al]$|gad_|mkt_tok|spm$|ref_?$|referr?er$|srsltid|igshid|[gw]braid)|clid$|^(?:re?q(?:uest)?|trace|track(?:ing)?|click|impression|correlation|search|query|visit(?:or)?)[_-]?id$/
const SECRET = /nonce|csrf|xsrf|token$|^form_?key$|^sesskey$|^x-(?:amz|goog)-|^expires?$/
const SIGNATURE = /(?:^|&)(?:sig|signature|hmac|x-(?:amz|goog)-signature)=/i
const SIGNING = /^(?:sig|signature|hmac|policy|key-pair-id|\w*accesskeyid|e|exp|t|time|s[etv]|sk\w+)$/
const VERSION = /^(?:v|ver|version|rev|t|h|hash)$/
const RANDOM_VALUE = /^[^=]*=(?:\d{10,}|(?=[a-z]*\d)[a-z\d]{16,})$/i
const CACHE_BUSTER = /^(?:_+|_?(?:cb|ts|dc)|(?:no)?cache[_-]?(?:bust(?:er)?)?|bust|ra?nd(?:om)?|timestamp)$/
/** It repeats the page's own URL, with whatever that holds. */
const RETURN_ADDRESS = /^(?:return|redirect|back)[_-]?(?:to|ur[li])$/
/** `t=42` is a forum's topic, so these count only with a Unix time or a random fraction. */
const CLOCK = /^(?:(?:t|time|v|ver|r|z)=)?(?:1\d{9}(?:\d{3})?|0\.\d{6,})$/
const SIGNED_VALUE = /=eyJ[\w-]+\.[\w-]+\./
const IDENTIFYING = /^(?:\w*_id|id|(?:doc|file|image|img|media)(?:id|name)?|name|path|src|url)$/
const FILE =
  /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|zip|gz|jpe?g|png|gif|webp|avif|svg|mp[34]|webm)$/i
const LONGEST_NAME = 60
const ROUTE = /^#[!/]/

const PASSING_NAME = new RegExp(
  [TRACKING, SECRET, CACHE_BUSTER, RETURN_ADDRESS].map(({ source }) => source).join('|'),
)

function nameOf(parameter: string): string {
  const end = parameter.indexOf('=')
  return parameter.slice(0, end === -1 ? LONGEST_NAME : Math.min(end, LONGEST_NAME)).toLowerCase()
}

function isPassing(parameter: string): boolean {
  const name = nameOf(parameter)
  return name === '' || PASSING_NAME.test(name) || CLOCK.test(parameter) || SIGNED_VALUE.test(parameter)
}

/** Where the path names a file, the query seldom does more than get it past a cache. */
function isFileVersion(parameter: string): boolean {
  const name = nameOf(parameter)
  return (
    !IDENTIFYING.test(name) &&
    (VERSION.test(name) || !parameter.includes('=') || RANDOM_VALUE.test(parameter))
  )
}

function keptParameters(path: string, query: string, isEmbedded: boolean): string[] {
  let kept = query.split('&')
  if (isEmbedded) kept = kept.filter((parameter) => IDENTIFYING.test(nameOf(parameter)))
  if (FILE.test(path)) kept = kept.filter((parameter) => !isFileVersion(parameter))
  if (SIGNATURE.test(query)) kept = kept.filter((parameter) => !SIGNING.test(nameOf(parameter)))
  return kept.filter((parameter) => !isPassing(parameter)).sort()
}

/**
 * A URL as written, without what differs from one response to the next. It is for comparing, not for requesting.
 * An embedded image or frame keeps only the parameters that name a file.
 */
export function steadyUrl(written: string, isEmbedded = false): string {
  if (!/[?#;(]/.test(written)) return written
  const [, path = '', query = '', fragment = ''] =
    /^([^?#]*)(?:\?([^#]*))?(.*)$/s.exec(withoutSessionIds(written)) ?? []
  const kept = keptParameters(path, query, isEmbedded)
  return path + (kept.length > 0 ? `?${kept.join('&')}` : '') + (ROUTE.test(fragment) ? fragment : '')
}
