import { anyOf } from '../any-of.ts'

/** Regular expression source. The words that deny are kept by language: "nu" is "not" in Romanian, and "now" in Dutch. */
const LANGUAGES: Record<string, { inStock: string; not: string; soldOut: string }> = {
  en: {
    inStock: 'in[ -]stock|ready to ship',
    not: "no|not(?! many)|none|never|zero|\\p{L}+n't",
    soldOut:
      'out[ -]of[ -]stock|sold[ -]?out|(?:currently|temporarily|product|item)(?: is)?(?: currently)? (?:unavailable|not available)|^(?:unavailable|not available)(?: online)?\\.?$|no longer available|no stock',
  },
  de: {
    inStock: 'auf lager|sofort (?:lieferbar|verfügbar)|vorrätig|lagernd',
    not: 'nicht|kein\\p{L}*',
    soldOut: 'ausverkauft|vergriffen|nicht (?:mehr )?(?:verfügbar|lieferbar|erhältlich)',
  },
  fr: {
    inStock: 'en stock',
    not: 'pas|plus(?! (?:de|que|qu))|aucune?|non',
    soldOut: 'rupture(?: de stock)?|épuisée?|indisponible|(?:pas|plus|non) disponible|hors stock',
  },
  es: {
    inStock: 'en (?:stock|existencias?)|hay existencias',
    not: 'no|sin|ning[uú]n\\p{L}*',
    soldOut: 'agotad[oa]|(?:sin|fuera de) (?:stock|existencias)|no (?:está )?disponible',
  },
  it: {
    inStock: 'disponibilità immediata|in (?:magazzino|stock)',
    not: 'non|nessun\\p{L}*',
    soldOut: 'esaurit[oa]|non (?:è )?(?:più )?disponibile',
  },
  pt: {
    inStock: 'em (?:stock|estoque)',
    not: 'não|sem|nenhum\\p{L}*',
    soldOut: 'esgotad[oa]|indisponível|não (?:está )?disponível|(?:sem|fora de) (?:stock|estoque)',
  },
  nl: {
    inStock: '(?:op|in) voorraad|voorradig',
    not: 'niet|geen',
    soldOut: 'uitverkocht|niet (?:meer )?(?:leverbaar|beschikbaar)|geen voorraad',
  },
  sv: { inStock: 'i lager', not: 'inte|ej|slut|ing(?:a|en|et)', soldOut: 'slutsåld|tillfälligt slut' },
  da: { inStock: 'på lager', not: 'ikke|ikkje|ej|ingen|tomt', soldOut: 'udsolgt|utsolgt' },
  fi: { inStock: 'varastossa', not: 'ei', soldOut: 'loppuunmyyty|loppu varastosta|ei saatavilla' },
  et: {
    inStock: 'laos',
    not: 'ei|pole',
    soldOut: 'läbi müüdud|laost otsas|(?:pole|ei ole) (?:\\p{L}+ )?saadaval',
  },
  pl: {
    inStock: 'w magazynie|na stanie',
    not: 'nie|brak',
    soldOut: 'niedostępn[yae]|nie jest dostępn[yae]|wyprzedan[ye]',
  },
  cs: {
    inStock: 'sklad[eo]m|na sklad[eě]',
    not: 'není|nejsou|nie|nemáme',
    soldOut: 'vyprodáno|vypredané|nedostupn[éý]',
  },
  sl: { inStock: 'na (?:zalogi|zalihi|stanju)', not: 'ni|nije|nema', soldOut: 'ra[zs]prodano' },
  hu: { inStock: 'raktáron|készleten', not: 'nincs(?:en)?|nem', soldOut: 'elfogyott' },
  ro: { inStock: '[iî]n stoc', not: 'nu', soldOut: 'stoc epuizat|indisponibil' },
  ru: {
    inStock: 'в наличии|[ву] наявності|в наличност',
    not: 'нет?|немає|няма',
    soldOut: 'распродано|изчерпан|закончил(?:ся|ась)',
  },
  vi: { inStock: 'còn hàng', not: 'không', soldOut: 'hết hàng' },
}

const each = (source: (words: (typeof LANGUAGES)[string]) => string): string[] =>
  Object.values(LANGUAGES).map(source)

const STOCKED = anyOf(
  ...each(({ inStock }) => inStock),
  'stokta|在庫あり|有货|有貨|現貨|现货|재고 ?있음',
  // Inside a sentence, these are as often about a colour or a way of paying.
  '^(?:available(?: now| online)?|disponible|disponibile|disponível)[.!]?$|^(?:lieferbar|verfügbar|dostępn[yae])',
)

const SOLD_OUT = anyOf(
  ...each(({ soldOut }) => soldOut),
  ...each(({ inStock, not }) => `(?:${not})(?: [\\p{L}']+){0,3} (?:${inStock})`),
  'tükendi|stokta (?:yok|değil|kalmadı|bulunm\\p{L}+)|εξαντλήθηκε|stok habis|غير متوفر|نفذت الكمية|אזל מהמלאי|สินค้าหมด',
  '在庫(?:切れ|なし|が?ありません)|売り切れ|完売|缺[貨货]|售完|售罄|[无無][货貨]|[无無没沒]有?[现現][货貨]|[没沒]有[货貨]|품절|재고 ?없음',
)

const COUNTED = `(?:${each(({ inStock }) => inStock).join('|')}|stock|available|left|disponibles?|verfügbar|bestand|voorraad|在庫数?|库存|庫存)`
const NO = 'no|nein|non|não|nee|nej|nei|ne|nie|ei|nem|nu|нет|ні|none'

/** "0 in stock" and "In stock: no", but not "10 in stock", nor "In stock, 0% interest". */
const NONE_LEFT = new RegExp(
  `^(?:\\p{L}+:? ){0,2}0 (?:\\p{L}+\\.? ){0,2}${COUNTED}|${COUNTED}(?: \\p{L}+)? ?(?:[:(] ?| )(?:0(?![\\d.,%-]| ?[%\\p{Sc}])|(?:${NO})\\.?$)`,
  'iu',
)

/** Beside "in stock": not yet. */
const LATER = anyOf(
  '(?<!now |it.s )back(?= in stock.)|soon|expected|due|will be|bald|voraussichtlich|demnächst|wieder(?=.*\\d)|bientôt|pronto|próximamente|presto|em breve',
  'binnenkort|verwacht|snart|åter|forventes|tulossa|wkrótce|brzy|hamarosan|curând|скоро|ожидается',
)

const PRE_ORDER = anyOf(
  'pre-?order(?: now)?|vorbestell(?:en|bar|ung)|précommande[rz]?|preventa|preordina|pré-venda|предзаказ|予約受付中|預購',
)

const BACK_ORDER = anyOf('on back-?order|back-?ordered|lieferrückstand|nachbestellt|restnoterad')

/** The sentence speaks of what may happen, or of other sizes and shops, or it asks. */
export const CONDITIONAL = anyOf(
  'if|when(?:ever)?|until|once|some|other|sizes?|colou?rs?|variants?|variante|stores?|pick-?up|collect|notify|abholung|wenn|falls|sobald|filialen?|si|se|quand|dès|lorsqu\\p{L}*|magasins?',
  'cuando|quando|tiendas?|zodra|wanneer|winkels?|när|når|butik\\p{L}*|если|когда',
  '\\p{L}+ ?\\?$',
)

/** Other things than the product may be unavailable. */
export const OTHER_SUBJECT = anyOf(
  'shipping|delivery|reviews?|versand|lieferung|livraison|envío|entrega|consegna|bezorging',
)

/** What stands in for a missing picture. */
export const PICTURE = anyOf(
  '^(?:\\p{L}+ )?(?:image[ns]?|picture|photo|foto|bild|immagine|imagem|afbeelding|video)',
)

export type StockWording = 'InStock' | 'OutOfStock' | 'PreOrder' | 'BackOrder'

/** How much a text says beside "sold out": nothing, words that lead up to it, or a sentence that runs on. */
export function wordsBesideSoldOut(text: string): 'none' | 'before' | 'after' {
  const match = SOLD_OUT.exec(text)
  if (!match) return 'none'
  if (/^(?: \p{L}+){3}/u.test(text.slice(match.index + match[0].length))) return 'after'
  return /\p{L} $/u.test(text.slice(0, match.index)) ? 'before' : 'none'
}

/** What a short text says of stock. */
export function stockInWords(written: string): StockWording | null {
  const text = written.replace(/[:：] ?/g, ': ').trim()
  const value = text.replace(/^[^:]{1,20}: /, '')
  if (BACK_ORDER.test(value)) return 'BackOrder'
  if (SOLD_OUT.test(value) || NONE_LEFT.test(text)) return 'OutOfStock'
  if (PRE_ORDER.test(value)) return 'PreOrder'
  // The label may be the phrase itself, as in "In stock: 4".
  if (!STOCKED.test(value) && !STOCKED.test(text)) return null
  // Only its own clause counts, unlike in "In stock, delivery expected on Friday".
  const clause = text.split(/[,;!]|\. | [-–] /).find((part) => STOCKED.test(part.trim())) ?? text
  return LATER.test(clause) ? 'OutOfStock' : 'InStock'
}
