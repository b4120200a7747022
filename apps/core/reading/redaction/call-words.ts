/** How a page asks for a call, in the languages most used on the web. Each list is regular expression source. */

function anyOf(...lists: string[]): string {
  return String.raw`(?<![\p{L}\p{N}._-])(?:${lists.join('|')})(?![\p{L}\p{N}_(])`
}

/** Not after another word, as in "gold ring" and "blue dial", unless that one leads to a verb. */
function asVerb(word: string): string {
  return String.raw`${word}(?:(?<!\p{L} ${word})|(?<=\b(?:please|just|simply|or|and|to|can|then|a) ${word})|(?= (?:us|me|oss|os)\b))`
}

/** In scripts that put no space between words. */
const UNSPACED = '電話|电话|致电|致電|拨打|撥打|請撥|热线|熱線|專線|전화|연락처'

/** These can hardly be about anything else. */
export const CALL = `${anyOf(
  asVerb('dial'),
  'call(?!-off)|calling|telephone|hotline|helpline|freephone|toll[ -]free|switchboard|whatsapp|sms',
  'ruf(?:en?|t)?|anruf(?:en)?|telefonisch|rufnummer|telefonnummer|bel(?:len)?|belt(?= (?:u|ons|naar|met)\\b)|telefoonnummer',
  'appel(?:ez|er|le)|t[ée]l[ée]phon(?:ez|er|e)|composez|ll[aá]m(?:a|e|en|ar|ando)(?:nos|me)|llam(?:e|en|ar|ando|a(?= (?:al?|ya|ahora|gratis)\\b))|tel[ée]fon[oe]',
  'chiam(?:a|are|ate|ando)(?:ci|mi)?|telefona(?:re|te)?(?:ci)?|lig(?:ue|ar)|ringa|ringe(?= (?:til|oss?|på) )|soita|soittamalla',
  'zadzwoń(?:cie)?|dzwoń|infolinia|(?:za)?volej(?:te)?|(?:za)?volajte|sun(?:ă|ați|aţi)|hívj(?:on|a)?|arayın',
  '(?:по)?звони(?:те|ть)?|телефону|(?:за)?телефонуйте|дзвоніть|καλέστε|اتصل',
)}|${UNSPACED}`

/** These are also a piece of jewellery, a heading or a word in code. */
export const MAYBE_CALL = anyOf(
  asVerb('ring'),
  'text|phone|fax|contact|reach(?:ed)?|erreichen|contactez|joignable|cont[aá]ct[ae]nos|contattaci',
)

/** Leads straight to the number, as in "call us" and "call the desk on". */
export const LEADS_ON = anyOf(
  'us|me|him|her|them|at|on|now|today|free|toll-free|or',
  'uns|an|unter|ons|op|naar|nous|au|le|nos|al|el|allo|il|para|oss|os|på|numeroon|pod|na|nás|la|нам|по|на|номеру|στο',
)

/** Some languages put the verb last. */
export const CALL_AFTER = /^ ?(?:anrufen|erreichbar|bellen|(?:まで|に|へ)お?(?:電話|問い?合))/i

/** Says that the number after it is of another kind. */
export const OTHER_NUMBER = anyOf(
  '(?<!to )order|case|ref(?:erence)?|invoice|ticket|account|customer (?:number|no)|id|code|pin|passcode|sku|isbn|ean|upc|gtin',
  'item|part|model|serial|tracking|claim|policy|docket|permit|licen[cs]e|quot(?:e|ing)|version|returns?|returned',
  'job|vacancy|requisition|tenders?|bids?|proposals?|contract|notice|lot|application|parcel',
  String.raw`(?:bestell|auftrag|kunden(?=n)|artikel|rechnung|akten|vorgang|zamówie|objedn|заказ|артикул|order(?=n)|klant(?=n))\p{L}*`,
  'commande|dossier|facture|réf(?:érence)?|pedido|expediente|factura|referencia|ordine|codice',
)

/** "Call" as a noun, and as programmers use it. */
export const OTHER_CALL =
  /\b(?:function|method|system|api|procedure|library|recursive|margin|roll|open|each|every|this|the|first|last|next) call\b|\bcall (?:to|stack|site|number)\b|\w\(\)/i
