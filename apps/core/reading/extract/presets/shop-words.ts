/** What shops write, in the languages most used on the web. Each list is `|`-separated regular expression source. */

import { anyOf } from './any-of.ts'

export const RECOMMENDATION_HEADING = anyOf(
  'related|similar|recommend(?:ed|ations?)|also (?:like|love|bought|viewed|need)|recently viewed|bought together|sponsored',
  'best ?sellers|more from|goes well with|complete the look|other products|you (?:may|might)',
  'relacionados|similares|recomendados|también|também|similaires|associés|aussi|également|correlati|simili|anche',
  'ähnliche|kauften auch|auch gefallen|empfehlungen|zuletzt angesehen|gerelateerde|vergelijkbare|anderen bekeken',
  'podobne|podobné|polecane|související|relaterade|liknande|hasonló|similare|benzer|похожие|рекомендуем|схожі',
  '関連商品|おすすめ|相關商品|相关商品|推薦|推荐|추천 ?상품|관련 ?상품',
)

export const ACCESSORY_HEADING = anyOf(
  '^(?:\\p{L}+ )?(?:accessories|add-?ons|zubehör|accessoires|accesorios|accessori|acessórios|tillbehör|akcesoria|příslušenství|аксессуары)$',
  'don.t forget|you.ll (?:also )?need|pairs? (?:it |well )?with|protection plans?|dazu passt|zusammen gekauft',
)

/** Beside a figure: it is the price of a used copy or an extra, one for members or large orders, or a conversion. */
export const NOT_FOR_EVERYONE = anyOf(
  'used|refurbished|pre-?owned|open[ -]box|gebraucht|occasion|usado|usato|tweedehands',
  '(?<!non[ -]?)members?|subscri(?:be|ption)|auto-?ship|spar-?abo|with (?:code|coupon)|trade-?in|(?:club|trade|wholesale|vip) price|mitglieder|adhérents?|socios',
  'add an? .* for|buy \\d+|\\d+ or more|approx(?:imately)?|pix|boleto',
)

/** Before a figure: it is the lowest price of the last 30 days, which shops in the EU must show beside a reduction. */
export const LOWEST_LATELY = anyOf(
  '(?:lowest|best price|(?:niedrigst|günstigst)er?|plus bas|más bajo|più basso|mais baixo|laagste|lägsta|laveste|alin|najniższa|n[ae]jniž\\p{L}+|legalacsonyabb|cel mai mic)\\D{1,50}30[ .-]{0,2}\\p{L}+',
  '30[ -]\\p{L}+[ -](?:low(?:est)?|best\\p{L}*)',
)

/** Before a figure: it is the price to pay, unless a lower one stands beside it. */
export const REGULAR_PRICE = anyOf(
  'regular(?: price)?|(?:normaler|regulärer) preis|precio (?:habitual|normal)|prix (?:habituel|normal)|normale prijs',
)

/** Before a figure: it is a former price, or another seller's. */
export const FORMER_PRICE = anyOf(
  'was|rrp|msrp|srp|list price|retail price|original(?:ly| price)?|old price|compare at|previous(?:ly| price)',
  'uvp|statt|vorher|bisher|antes|pvpr|precio (?:anterior|recomendado)|ancien prix|prix conseillé|au lieu de|avant',
  'prezzo (?:consigliato|di listino|precedente)|anziché|adviesprijs|ord\\.? pris|førpris|běžná cena|bežná cena|původní cena',
  'cena regularna|stara cena|najniższa cena|preț vechi|prp|старая цена|原價|原价|定價|定价|定価|市價|市场价|建議售價|참고가|정가|정상가|소비자가',
)

/** Before a figure: it is a charge, a saving or a threshold. */
export const OTHER_AMOUNT_BEFORE = anyOf(
  'save|savings?|earn|shipping|delivery|postage|over|above|spend|coupon|voucher|deposit|subtotal|total|cart|basket|fee|payments? of|instal+ments? of',
  'sparen|ersparnis|versand(?:kosten)?|lieferung|pfand|warenkorb|ahorr[ao]s?|envío|cuotas(?: de)?|économisez|livraison|dont|panier',
  'risparmi[ao]?|spedizione|consegna|frete|portes|poupe|economize|bespaar|verzend\\p{L}*|dostawa|doprava|ušetříte|ušetríte|livrare',
  'доставка|скидка|экономия|выгода|кредит|рассрочк\\p{L}|運費|运费|送料|滿|满|省|배송비|적립|\\d+ ?x(?: de)?',
)

/** After a figure: it is an instalment, a price per unit or case, a fee or a saving. */
export const OTHER_AMOUNT_AFTER = new RegExp(
  String.raw`^\S{0,4} ?(?:(?:/|per |a |al |par |pro |por |в )\s?(?:\d+ ?)?(?:mo|month|monat|mois|mes|mese|mês|мес|месяц|week|kg|g|lb|l|ml|m|m²|sq|litre|liter|oz|ounce|count)|(?:per )?case of|(?:[\p{L}-]+ )?fee|deposit|pfand|off|mtl|monthly|shipping|delivery|postage|discount|rabatt|de (?:descuento|réduction)|以上|이상)(?!\p{L})`,
  'iu',
)

export const PRICE_LABEL = anyOf(
  'price|now|sale|only|preis|jetzt|nur|precio|ahora|prix|prezzo|preço|por|prijs|pris|hinta|hind|cena|cijena|ár|preț|pret|fiyat|цена|ціна|τιμή|giá|harga',
  '価格|售價|售价|特價|特价|優惠價|網路價|价格|價格|판매가|할인가|السعر',
)

/** Beside a figure, these say nothing of whom or what it is for. */
export const PRICE_FILLER = anyOf(
  'from|as low as|our|your|current|special|offer|online|is|off|each|ab|sonder\\p{L}*|verkaufspreis|angebot\\p{L}*|desde|oferta|de|à partir|promo\\p{L}*|speciale|da|vanaf|från|fra|alkaen|od|от',
  'vat|tax|in[ck]l\\p{L}*|mwst|iva|btw|moms',
)

export const NET_OF_TAX = anyOf(
  'ex(?:cl?|cluding)?\\.? (?:vat|tax|gst|btw)|e(?:x|ks)kl\\.?|netto|ht|sin iva|zzgl\\.? (?:mwst|ust)|hors taxes?|\\+ ?(?:vat|iva)|br?ez (?:dph|ddv|pdv|vat)|iva esclusa|без ндс|税抜',
)

export const WITH_TAX = anyOf(
  'in[ck]l?(?:uding)?\\.? (?:vat|tax|gst|btw|mwst|moms)|brutto|ttc|con iva|iva inclu\\p{L}+|[sz] (?:dph|ddv|pdv|vat)|с ндс|税込',
)

export const BUY_BUTTON = anyOf(
  'add to (?:your |my )?(?:shopping )?(?:cart|basket|bag|trolley)|buy (?:it )?now|in den (?:warenkorb|einkaufswagen)|ajouter au panier',
  '(?:añadir|agregar) (?:al carrito|a la cesta)|comprar|aggiungi al carrello|adicionar ao carrinho|(?:in|aan) winkelwagen|legg i handlekurv|do koszyka|do košíku|do košíka',
  'lägg i (?:varu|kund)\\p{L}+|læg i kurv|lisää ostoskoriin|kosárba|adaug[aă] [iî]n co[sș]|sepete ekle|v košarico|в корзину|купить|купити',
  'カートに入れる|加入購物車|加入购物车|立即購買|立即购买|장바구니 ?담기|구매하기',
)

const NUMBER = '(?:number|no\\.?|nr\\.?|num\\.?|id|code|#)'

/** Labels of the seller's own code for a product. */
export const SELLER_CODE = anyOf(
  `sku(?: ${NUMBER})?|order code|(?:product|item|article|stock|catalog(?:ue)?|style|listing|ad|art\\.?|cat\\.?)[ -]?${NUMBER}`,
  '(?:artikel|art\\.?|bestell|produkt|anzeigen|vare|varu|best\\.)[ -]{0,2}(?:nummer|nr\\.?|code|id|kod)|productcode|tuote(?:numero|koodi|nro)|tootekood',
  "réf(?:érence)?\\.?(?: (?:du )?(?:produit|article))?|code (?:du )?(?:produit|article)|(?:numéro|n°) d(?:e l)?'(?:article|objet|annonce)",
  'c[oó]d(?:igo|ice|\\.)? (?:d[eo]l? )?(?:producto|produto|prodotto|artículo|articolo|produs)|n[uú]mero (?:de artículo|oggetto|articolo)|refer[eê]ncia|riferimento',
  '(?:k[oó]d|numer|nr|číslo|šifra) (?:produktu|ref\\.|referencyjny|towaru|zboží|tovaru|artykułu|katalogowy|artikla|izdelka|proizvoda)|(?:obj\\.|objednací|objednávací|katal[oó]gové|kat\\.) (?:číslo|kód)',
  'cikkszám|termékkód|(?:ürün|stok) kodu|prekės kodas|preces kods|κωδικός(?: προϊόντος)?|артикул|арт\\.|код (?:товар[ау]|продукта)|mã (?:sản phẩm|sp)|kode produk',
  '商品(?:編號|编号|番号|コード|貨號)|產品編號|产品编号|货号|貨號|品番|상품 ?(?:번호|코드)|รหัสสินค้า|رمز المنتج|מק"ט',
)

/** Words that label a product's code, and other things too. They count only with a colon. */
export const LOOSE_CODE = anyOf(
  'ref(?:erence)?\\.?|code|item|c[oó]d(?:igo|ice|\\.)?|k[oó]d|kood|kodas|код|šifra|indeks|symbol|id|anzeige|編號|编号|번호',
)

export const MAKER_CODE = anyOf(
  `mpn|(?:model|part|mfr\\.?)(?: ${NUMBER})?|modell(?:nummer)?|modèle|modelo|modello|herstellernummer|модель|型番|型號|型号`,
)

/** Before a loose label: the code is not a product code. */
export const OTHER_CODE = anyOf(
  'promo(?:tional)?|discount|coupon|voucher|use|with|using|enter|zip|post(?:al)?|area|tax|vat|company|colou?r|hs|error|order(?! code)|booking|tracking|invoice|customer|mit|dem|con|avec|gutschein|rabatt|descuento|sconto',
)

export const GTIN_LABEL = anyOf(
  '(?:gtin|ean|upc|isbn|jan)(?:[ -]?(?:8|12|13|14)(?!\\d))?(?:[ -]code)?|bar ?code|código de barras|code[ -]barres?|штрих-?код',
)

export const BRAND_LABEL = anyOf(
  'brand(?: name)?|manufacturer|marke|hersteller|marca|fabricante|marque|fabricant|merk|märke|varumärke|mærke|marka|producent|značka|výrobce|výrobca|proizvajalec|márka|бренд|производитель|виробник|品牌|ブランド|メーカー|브랜드',
)

export const SELLER_LABEL = anyOf(
  'sold by|seller|verkauf durch|verkäufer|vendu par|vendeur|vendido por|vendedor|venduto da|verkoop door|sprzedawca|продавец',
)

export const CONDITION_LABEL = anyOf(
  '(?:item )?condition|(?:artikel)?zustand|état|estado|condizion[ei]|staat|stan|состояние',
)

/** By schema.org's names. "Like new" is used, so `New` comes last. */
export const CONDITIONS = {
  Refurbished: anyOf(
    'refurbished|renewed|(?:general)?überholt|reconditionnée?|reacondicionado|ricondizionato',
  ),
  Damaged: anyOf('damaged|for parts|defekt|pour pièces'),
  Used: anyOf(
    'used|pre-?owned|second[ -]hand|like new|gebraucht|neuwertig|wie neu|occasion|usado|usato|gebruikt|używany|б/у',
  ),
  New: anyOf('^(?:brand )?new|^neu|^neuf|^nuevo|^nuovo|^novo|^nieuw|^nowy|^нов(?:ый|ое)'),
}
