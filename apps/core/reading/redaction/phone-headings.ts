import { PHONE_WORD } from './phones.ts'

const PHONE_HEADING = new RegExp(
  String.raw`(?:${PHONE_WORD}|phone|telefon|\b(?:ph|cell|contact|whatsapp|handy|celular|portable|rufnummer))` +
    String.raw`(?:e?s)?(?: ?(?:n[or]|num(?:b?er|mer)?)s?)?(?!\p{L})`,
  'iu',
)
/** As in "Phone price", "Cell ID" and "Mobile home permit". */
const OTHER_HEADING =
  /\b(?:id|sku|ean|gtin|upc|imei|serial|model|price|cost|fee|bill|count|total|date|time|zip|address|permit|licen[cs]e)\b/i
/** Words that take endings, or that make one word with the next. */
const PHONE_STEM = new RegExp(
  't[eé]l[eé](?:f[oó]n|phon|m[oó]vel)|mobiln(?:umm|r)|matkapuh|puhelin|cellular[ei]|kom[oó]rk|durchwahl|festnetz|' +
    'телефон|мобильн|факс|τηλέφων|κινητό|電話|电话|手机号|手機號|携帯|传真|傳真|전화|연락처|휴대폰|هاتف|جوال|טלפון|điện thoại',
  'iu',
)
/** These count only at a heading's end: "SMS sent" and "Callback URL" hold something else. */
const LAST_WORD =
  /\b(?:mobiel|mobilni|gsm|hotline|landline|pager|msisdn|sms|cel|mob|phn|toll.?free|call.?back)\W?(?: ?(?:n[or]|num(?:b?er|mer)?))?[\s\d.#:]*(?:\([^()]*\))?$/i
const AMOUNT_STEM =
  /kosten|preis|gebühr|\b(?:prix|precio|prezzo|preço|prijs|cena)|цена|артикул|модель|价格|価格|料金/i
/** The last word says what a column holds: "Permit holder phone", and "Phone (day time)" too. */
const ENDS_IN_PHONE =
  /(?<!\b(?:of|per|for|by) )\b(?:(?:tele|cell)?phone|tel|fax)(?: ?(?:n[or]|num(?:ber)?))?[\s\d.#:]*(?:\([^()]*\))?$/i

/** Whether a table's heading stands over phone numbers. */
export function namesPhones(heading: string, version: number): boolean {
  if (heading.length > 100) return false
  const words = heading.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')
  if (OTHER_HEADING.test(words))
    return (
      version >= 2 && ENDS_IN_PHONE.test(words) && !/\([^()]*\b(?:id|price|cost|imei|model)\b/i.test(words)
    )
  if (PHONE_HEADING.test(words)) return true
  return version >= 2 && (PHONE_STEM.test(words) || LAST_WORD.test(words)) && !AMOUNT_STEM.test(words)
}
