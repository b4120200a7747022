/** Signs that name one currency. Keys are in lower case. */
const SIGNS: Record<string, string> = {
  '€': 'EUR',
  euro: 'EUR',
  euros: 'EUR',
  '£': 'GBP',
  us$: 'USD',
  a$: 'AUD',
  au$: 'AUD',
  c$: 'CAD',
  ca$: 'CAD',
  cdn$: 'CAD',
  nz$: 'NZD',
  hk$: 'HKD',
  s$: 'SGD',
  nt$: 'TWD',
  mx$: 'MXN',
  r$: 'BRL',
  '₹': 'INR',
  '₽': 'RUB',
  руб: 'RUB',
  '₴': 'UAH',
  грн: 'UAH',
  лв: 'BGN',
  '₸': 'KZT',
  '₺': 'TRY',
  tl: 'TRY',
  '₩': 'KRW',
  원: 'KRW',
  円: 'JPY',
  '₪': 'ILS',
  '₫': 'VND',
  đ: 'VND',
  '฿': 'THB',
  บาท: 'THB',
  '₱': 'PHP',
  '₦': 'NGN',
  zł: 'PLN',
  kč: 'CZK',
  ft: 'HUF',
  lei: 'RON',
  rp: 'IDR',
  rm: 'MYR',
  kd: 'KWD',
  тг: 'KZT',
  rur: 'RUB',
  rmb: 'CNY',
  ntd: 'TWD',
  din: 'RSD',
  дин: 'RSD',
  'ر.س': 'SAR',
  'د.إ': 'AED',
  'ج.م': 'EGP',
  'د.ك': 'KWD',
  'ر.ق': 'QAR',
}

/** Signs that several currencies share: the currency by region, and under '' where the region says nothing. */
const SHARED_SIGNS: Record<string, Record<string, string>> = {
  $: {
    US: 'USD',
    CA: 'CAD',
    AU: 'AUD',
    NZ: 'NZD',
    MX: 'MXN',
    AR: 'ARS',
    CL: 'CLP',
    CO: 'COP',
    SG: 'SGD',
    HK: 'HKD',
    TW: 'TWD',
    '': 'USD',
  },
  '¥': { CN: 'CNY', '': 'JPY' },
  '￥': { CN: 'CNY', '': 'JPY' },
  元: { TW: 'TWD', '': 'CNY' },
  kr: { SE: 'SEK', NO: 'NOK', DK: 'DKK', IS: 'ISK' },
  rs: { PK: 'PKR', LK: 'LKR', NP: 'NPR', '': 'INR' },
  р: { BY: 'BYN', '': 'RUB' },
  r: { ZA: 'ZAR' },
  fr: { CH: 'CHF' },
  kn: { HR: 'HRK' },
  تومان: {},
  ريال: { SA: 'SAR', QA: 'QAR', OM: 'OMR' },
  درهم: { AE: 'AED', MA: 'MAD' },
}

/** ISO 4217 codes that are not also ordinary words in capitals. */
const CODES = new Set(
  (
    'AED ARS AUD BDT BGN BHD BRL BYN CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HRK HUF IDR ILS INR ISK JOD ' +
    'JPY KES KRW KWD KZT LKR MXN MYR NGN NOK NZD OMR PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TND TWD ' +
    'UAH USD VND ZAR'
  ).split(' '),
)

const SIGN = String.raw`[A-Z]{0,3}\p{Sc}|[円元원]|\p{sc=Arabic}\.\p{sc=Arabic}|\p{L}{1,5}`
const SIGN_BEFORE = new RegExp(String.raw`(?:(?<!\p{L})(${SIGN})|(\p{Sc}))\.? ?-?$`, 'u')
const SIGN_AFTER =
  /^(?:[.,:] ?[-–—]{1,2})? ?(\p{Sc}|[円元원]|\p{sc=Arabic}\.\p{sc=Arabic}|\p{L}{1,5}(?!\p{L}))/u

function isSign(word: string | undefined): word is string {
  if (!word) return false
  const lower = word.toLowerCase()
  // In lower case these are feet, revolutions and the like.
  if (word === 'ft' || word === 'r' || word === 'rm') return false
  const isListed = Object.hasOwn(SIGNS, lower) || Object.hasOwn(SHARED_SIGNS, lower)
  return isListed || CODES.has(word.toUpperCase()) || /\p{Sc}/u.test(word)
}

/** The currency sign or code that touches the number at `start`–`end`. */
export function signBeside(text: string, start: number, end: number): string | null {
  const lead = text.slice(Math.max(0, start - 10), start)
  const match = SIGN_BEFORE.exec(lead)
  const before = match?.[1] ?? match?.[2]
  const tail = text.slice(end, end + 16)
  const after = SIGN_AFTER.exec(tail)?.[1]
  if (isSign(before)) return before === '$' && after && CODES.has(after) ? after : before
  // In "2 $5" the sign belongs to the next number.
  return isSign(after) && !/^ \p{Sc}\d/u.test(tail) ? after : null
}

/** The ISO 4217 code for a sign or code; `regions` are hints such as `CA`, the likeliest first. */
export function currencyCode(sign: string, regions: string[] = []): string | null {
  const lower = sign.toLowerCase().replace(/\.$/, '')
  if (Object.hasOwn(SIGNS, lower)) return SIGNS[lower] ?? null
  if (!Object.hasOwn(SHARED_SIGNS, lower))
    return /^[a-z]{3}\$?$/.test(lower) ? lower.slice(0, 3).toUpperCase() : null
  const byRegion = SHARED_SIGNS[lower] ?? {}
  return [...regions, ''].map((region) => byRegion[region]).find(Boolean) ?? null
}
