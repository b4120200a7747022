export interface TimeOfDay {
  milliseconds: number
  /** Minutes ahead of UTC; null where the text names no zone that is certain. */
  offset: number | null
}

/** RFC 2822 §4.3, and other abbreviations that mean one zone only. */
const ZONE_HOURS = new Map(
  Object.entries({
    Z: 0,
    UT: 0,
    UTC: 0,
    GMT: 0,
    EST: -5,
    EDT: -4,
    CST: -6,
    CDT: -5,
    MST: -7,
    MDT: -6,
    PST: -8,
    PDT: -7,
    WET: 0,
    WEST: 1,
    BST: 1,
    CET: 1,
    CEST: 2,
    MEZ: 1,
    MESZ: 2,
    EET: 2,
    EEST: 3,
    MSK: 3,
    JST: 9,
    KST: 9,
    HKT: 8,
    SGT: 8,
    AEST: 10,
    AEDT: 11,
    NZST: 12,
    NZDT: 13,
  }),
)

const CLOCK = new RegExp(
  String.raw`(?<half>午前|午後|上午|下午|晚上|오전|오후|\b[AP]M)? ?(?<![\d:.])(?<hour>\d{1,2})` +
    String.raw`(?:(?::| ?h ?|[時时点시] ?|(?<=(?:pukul|klo|kl\.?) \d\d?)\.|\.(?=\d\d ?(?:Uhr|uur|[ap]\.?m)))(?<minute>\d\d)分?` +
    String.raw`(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?|(?= ?(?:[ap]\.? ?m\b|Uhr|[時时시])))` +
    String.raw`(?: ?(?<meridiem>[ap])\.? ?m\b\.?| Uhr)?`,
  'i',
)
const ZONE = /^ ?\(?([A-Z]{1,4}(?![A-Za-z])|z$)?(?:([+-])(\d{1,2}):?(\d\d)?(?!\d))?/
/** Between a date and its time there may be "T", a comma, or a few words such as "at" and "a las". */
const JOINER = /^[^\d]{0,14}$/

function offsetOf(text: string, hasSeconds: boolean): number | null {
  const [written = '', name, sign, hours, minutes] = ZONE.exec(text) ?? []
  if (!sign)
    return ZONE_HOURS.has(name?.toUpperCase() ?? '')
      ? (ZONE_HOURS.get(name?.toUpperCase() ?? '') ?? 0) * 60
      : null
  // "09:00-11:00" is a span of time.
  const isSpan = !name && !hasSeconds && sign === '-' && written.includes(':')
  if (isSpan || Number(hours) > 14 || Number(minutes ?? 0) > 59) return null
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes ?? 0))
}

function timeFrom(match: RegExpExecArray): TimeOfDay | null {
  const { half, hour, minute = '0', second, fraction = '0', meridiem } = match.groups ?? {}
  let hours = Number(hour)
  if ((half ?? meridiem) && hours <= 12)
    hours = (hours % 12) + (/p|後|下|晚|후/i.test(half ?? meridiem ?? '') ? 12 : 0)
  const seconds = (hours * 60 + Number(minute)) * 60 + Math.min(Number(second ?? 0), 59)
  if (seconds > 86_400 || Number(minute) > 59 || Number(second ?? 0) > 60) return null
  const isIso = match.input.slice(0, match.index) === 'T'
  return {
    milliseconds: seconds * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3)),
    offset: offsetOf(match.input.slice(match.index + match[0].length), isIso || second !== undefined),
  }
}

/** The time written right after a date, or else right before it. */
export function timeBeside(before: string, after: string): TimeOfDay | null {
  const following = after
    .slice(0, 60)
    .replace(/^T(\d\d)(\d\d)(\d\d)?/, (_, hour, minute, second = '00') => `T${hour}:${minute}:${second}`)
  const next = CLOCK.exec(following)
  if (next && JOINER.test(following.slice(0, next.index))) return timeFrom(next)
  const preceding = before.slice(-30)
  const previous = CLOCK.exec(preceding)
  return previous && JOINER.test(preceding.slice(previous.index + previous[0].length))
    ? timeFrom(previous)
    : null
}
