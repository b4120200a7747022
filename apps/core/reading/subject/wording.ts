// What notices say, in the languages of wall-wording.ts. Matched against text that `plain` has made.
// A label is a whole title or heading, and could as well name a book. A statement speaks of this very page.

import { anyOf } from '../../politeness/wall-wording.ts'
import type { NoticeKind } from './subject.ts'

function wholly(...sources: string[]): RegExp {
  return new RegExp(`^(?:${sources.join('|')})$`)
}

/** In lower case, with a space for each run of punctuation. */
export function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/[’`´]/g, "'")
    .replaceAll('i\u0307', 'i')
    .replace(/[\s!-&(-/:-@[-_{-¿‐-‧、。「」！，：？،]+/g, ' ')
    .trim()
}

const FILLER =
  "o+ps|whoops|u+ps|uh oh|oh no|hm+|(?:we're |we are )?sorry|désolée?s?|lo sentimos|desculpe|hoppla|leider|упс|抱歉|" +
  'http|error|erreur|errore|erro|fehler|fout|błąd|hata|ошибка|错误|錯誤|エラー|오류|خطأ|404|410|503'
const FILLERS = new RegExp(`^(?:(?:${FILLER})(?: |$))+|(?: (?:${FILLER}))+$`, 'g')

/** "Page not found" from "oops error 404 page not found". */
export function withoutFiller(label: string): string {
  return label.replace(FILLERS, '')
}

export const ERROR_NUMBER = /\b404\b/

const PAGE =
  '(?:page|product|item|article|listing|ad|job|posting|vacancy|position|file|content|url|offer|topic|thread|post|document|record|case|entry)'
const WANTED = "(?: that)?(?: you(?:'re| are| were|'ve| have)? (?:\\S+ ){0,2}?(?:for|requested|to \\S+))?"
const JOB =
  '(?:job|position|vacancy|role|posting|opening|opportunity|requisition|internship)(?: (?:posting|post|ad|advert|offer|listing|opening))?'
const SITE = '(?:(?:web ?)?site|(?:online )?(?:shop|store)|service|system|server|portal|page)'

export const LABELS: Record<NoticeKind, RegExp> = {
  not_found: wholly(
    `(?:(?:the |this |requested )?${PAGE} (?:was |is )?)?(?:not found|no longer (?:available|exists))`,
    `(?:the |this )?${PAGE} (?:(?:does not|doesn't) exist(?: yet| any ?more)?|cannot be found|removed|deleted)|page (?:not available|unavailable|missing)|no such ${PAGE}`,
    '(?:(?:seite|produkt|artikel|stelle|stellenanzeige) (?:wurde )?)?nicht gefunden|(?:seite|produkt|artikel) nicht mehr verfügbar',
    '(?:page|produit|article|offre|annonce) (?:introuvable|non trouvée?|inexistante?)|introuvable',
    '(?:p[aá]gina|producto|produto|art[ií]culo|oferta|vaga) (?:no|não) encontrad[ao]|(?:no|não) encontrad[ao]',
    '(?:pagina|prodotto|articolo) non trovat[ao]|(?:(?:pagina|product|vacature) )?niet gevonden',
    'nie znaleziono (?:strony|produktu)|strona nie (?:została znaleziona|istnieje)|(?:sayfa|ürün) bulunamadı',
    '(?:страница|товар|вакансия) не найдена?',
    '(?:页面|网页|商品|頁面|網頁)(?:不存在|未找到|找不到)|(?:找不到|未找到)(?:页面|网页|商品|頁面|網頁)',
    '(?:ページ|商品)が見つかりません|الصفحة غير موجودة|المنتج غير موجود',
  ),
  closed: wholly(
    `${JOB} (?:closed|filled|expired|no longer available)|(?:expired|closed) ${JOB}|applications? (?:are )?(?:now )?closed`,
    'stelle (?:bereits )?besetzt|(?:stellen)?anzeige abgelaufen|offre (?:expirée|pourvue)|poste pourvu',
    'oferta (?:cerrada|caducada|finalizada)|vaga (?:encerrada|expirada)|(?:annuncio|offerta) scadut[ao]',
    'vacature (?:gesloten|vervuld|verlopen)|oferta wygasła|вакансия (?:закрыта|в архиве)|募集終了|掲載終了|채용 ?마감',
  ),
  maintenance: wholly(
    `(?:${SITE} )?(?:is )?(?:currently |temporarily )?(?:(?:down|closed|offline) for|under|undergoing|in) (?:\\S+ )?maintenance`,
    `(?:(?:scheduled|planned|${SITE}) )?maintenance(?: mode| in progress| break)?|${SITE} (?:is )?(?:temporarily |currently )?(?:unavailable|offline)`,
    "(?:we(?:'ll| will) )?be (?:right back|back (?:soon|shortly))|back (?:soon|shortly)|temporarily (?:unavailable|offline|closed)",
    'wartung(?:sarbeiten|smodus)?|wir sind (?:bald|gleich|in kürze) (?:wieder|zurück).{0,20}|(?:site |boutique )?en maintenance|maintenance en cours',
    '(?:sitio |tienda |estamos )?(?:en )?mantenimiento|(?:site |loja |estamos )?(?:em )?manutenção|(?:sito )?(?:in )?manutenzione',
    '(?:in )?onderhoud|przerwa techniczna|prace (?:techniczne|serwisowe)|bakım (?:modu|çalışması)|bakımdayız',
    '(?:ведутся )?технические работы|техническое обслуживание|(?:系统|网站|系統|網站)?(?:维护|維護)中?|メンテナンス(?:中|のお知らせ)?',
    '(?:서비스|시스템|서버) 점검(?: 중| 안내)?|(?:تحت )?الصيانة',
  ),
  consent: wholly(
    'before you (?:continue|go on|proceed).{0,40}|we (?:value|respect|care about) your privacy|your privacy(?: choices| matters| is important.{0,10})?',
    '(?:(?:cookie|privacy) )?consent(?: required)?|(?:cookie|privacy) (?:settings|preferences|choices|wall)|(?:we use|this (?:web)?site uses|accept) cookies|cookies',
    'bevor (?:sie|du) .{0,40}|(?:cookie|datenschutz|privatsphäre) ?einstellungen|(?:ihre|deine) (?:privatsphäre|zustimmung).{0,20}|wir verwenden cookies|einwilligung',
    "avant (?:de continuer|d'accéder).{0,40}|(?:nous respectons )?votre vie privée|consentement|antes de (?:continuar|ir a|ir para).{0,40}|consentimi?ento",
    '(?:tu|su|sua) privacidade?|prima di continuare.{0,40}|la tua privacy|voordat (?:je|u) (?:verder|door) ?gaat.{0,40}|(?:jouw|uw) privacy|cookiemelding',
    'zanim przejdziesz.{0,40}|(?:cenimy|dbamy o) twoją prywatność|.{0,30}devam etmeden önce|прежде чем (?:продолжить|перейти).{0,40}',
    '.{0,20}(?:继续|繼續).{0,20}之前|.{0,20}(?:続行|移動)する前に|.{0,20}(?:계속|이동)하기 전에|قبل المتابعة.{0,40}',
  ),
}

export const STATEMENTS: Record<NoticeKind, RegExp> = {
  not_found: anyOf(
    `\\b(?:the|this|that) (?:requested )?${PAGE}${WANTED} (?:(?:could ?n[o']t|can ?not|can't) be found|(?:was|is) ?n[o']t found|(?:does ?n[o']t|no longer) (?:seem to )?exists?|is no longer (?:available|online|sold|listed)|(?:has|may have|might have) been (?:removed(?! from your)|deleted|withdrawn|moved or))`,
    `\\bwe (?:could ?n[o']t|can ?not|can't|(?:are|were) unable to) (?:seem to )?(?:find|locate) (?:the|this|that) (?:requested )?${PAGE}\\b`,
    `\\b(?:this|that) page (?:is ?n[o']t|is no longer) (?:available|here)|nothing was found at this location`,
    '(?:seite|produkt|artikel) (?:\\S+ ){0,4}(?:nicht gefunden|existiert (?:leider )?nicht)|dieser? (?:produkt|artikel|seite) ist (?:leider )?nicht mehr verfügbar|dieses produkt ist (?:leider )?nicht mehr',
    "(?:page|produit|article) (?:\\S+ ){0,4}(?:n'existe (?:pas|plus)|est introuvable|n'est plus disponible|n'a pas été trouvé)",
    '(?:página|producto|artículo) (?:\\S+ ){0,3}(?:no existe|ya no está disponible|no se (?:ha )?(?:encontr|encuentra))|no (?:hemos podido |pudimos |podemos |se )?encontr\\S+ (?:la|esta) página',
    '(?:página|produto) (?:\\S+ ){0,4}não (?:existe|foi encontrad|está mais disponível)|não (?:conseguimos )?encontr\\S+ (?:a|esta) página',
    '(?:pagina|prodotto) (?:\\S+ ){0,3}non (?:esiste|è più disponibile|è stat[ao] trovat)',
    '(?:pagina|product) (?:\\S+ ){0,4}(?:bestaat niet|niet (?:worden )?gevonden|niet meer beschikbaar)',
    'stron[ay] (?:\\S+ ){0,3}nie istnieje|produkt nie jest już dostępny|aradığınız (?:sayfa|ürün) (?:bulunam|mevcut değil)',
    '(?:запрашиваемая|такая|эта|такой) страниц[аы] не (?:найдена|существует)|товар больше не (?:доступен|прода[её]тся)',
    '[您你](?:所|要)?(?:访问|訪問|查找|查看)的(?:页面|网页|頁面|網頁|商品).{0,4}(?:不存在|找不到)|商品已下架',
    'お探しの(?:ページ|商品)[はが].{0,12}見つかりません|(?:페이지를|상품을) 찾을 수 없|존재하지 않는 (?:페이지|상품)|الصفحة (?:\\S+ ){1,3}غير موجودة',
  ),
  closed: anyOf(
    `\\b(?:this|the|that) ${JOB}${WANTED} (?:has (?:now |already )?(?:been )?(?:closed|filled|expired|removed|withdrawn)|is (?:now )?(?:closed|filled|expired)|is no longer (?:available|open|active|accepting|advertised|posted))`,
    `(?:^|we are |we're |${JOB} (?:is )?)no longer (?:accepting|taking|accepts) applications|applications (?:for this ${JOB} )(?:are|have) (?:now )?closed`,
    '(?:stelle|stellenanzeige|stellenangebot|position) (?:ist|wurde) (?:leider |bereits |inzwischen )*(?:besetzt|abgelaufen|nicht mehr (?:verfügbar|aktiv|aktuell|ausgeschrieben|online))|keine bewerbungen mehr',
    "(?:cette offre(?: d'emploi)?|ce poste) (?:n'est plus (?:disponible|d'actualité|en ligne|à pourvoir)|a expiré|(?:a été|est) (?:déjà )?(?:pourvu|expiré|clôturé))|n'accept\\S+ plus de candidatures",
    'esta (?:oferta(?: de (?:empleo|trabajo))?|vacante) (?:ya no está (?:disponible|activa)|ha (?:caducado|expirado|finalizado|sido cubierta)|está cerrada)|ya no (?:se )?acepta\\S* (?:solicitudes|candidaturas)',
    '(?:esta|essa) vaga (?:já )?(?:não está mais disponível|(?:foi|está) (?:encerrada|preenchida)|expirou)|não aceita mais candidaturas',
    '(?:posizione|annuncio|offerta di lavoro) (?:non è più (?:disponibile|attiv|aperta)|è (?:stat[ao] )?(?:scadut|chius))|non accetta più candidature',
    'deze vacature is (?:helaas |inmiddels |al )*(?:gesloten|vervuld|verlopen|niet (?:meer|langer))',
    '(?:oferta(?: pracy)?|ogłoszenie) (?:wygasł|jest (?:już )?nieaktualn)|rekrutacja została zakończona|ilan (?:yayından kaldırıl|artık (?:yayında|aktif) değil)',
    'вакансия (?:уже )?(?:закрыта|больше не|(?:находится |перенесена )?в архив)|(?:职位|職位|職缺)已(?:关闭|關閉|下线|过期|過期|结束)',
    '(?:求人|募集)[はの].{0,8}終了(?:しま|いたしま|してい)|마감된 (?:채용 ?)?공고|(?:채용|공고)[이가] 마감|الوظيفة (?:لم تعد متاحة|مغلقة)',
  ),
  maintenance: anyOf(
    `\\b(?:${SITE} is|we are|we're) (?:currently |temporarily |briefly |now )*(?:(?:down|closed|offline|unavailable) (?:for|due to)|under|undergoing|in|(?:performing|doing|carrying out)(?: some)?) (?:\\S+ ){0,2}maintenance`,
    `briefly unavailable for scheduled maintenance|\\b(?:(?:web ?)?site|shop|store) is (?:currently |temporarily )+(?:unavailable|offline|down)|\\bwe(?:'re| are) (?:currently )?(?:updating|upgrading|improving) (?:our|the) ${SITE}`,
    '(?:wegen|aufgrund von) (?:\\S+ )?wartungsarbeiten (?:\\S+ ){0,5}nicht (?:erreichbar|verfügbar)|(?:derzeit|zurzeit|gerade|momentan|aktuell) (?:\\S+ ){0,2}(?:wartungsarbeiten|im wartungsmodus|gewartet)',
    '(?:site|boutique) est (?:\\S+ )?en (?:cours de )?maintenance|indisponible pour (?:cause de )?maintenance',
    '(?:(?:sitio|web|tienda) (?:está|se encuentra)|estamos) (?:\\S+ )?(?:en|realizando (?:\\S+ de )?)\\s?mantenimiento|(?:(?:site|loja) está|estamos) (?:\\S+ )?em manutenção',
    'sito è (?:\\S+ )?in manutenzione|(?:site|webshop) is (?:\\S+ ){0,3}(?:in|wegens|vanwege) onderhoud',
    'trwa(?:ją)? (?:przerwa techniczna|prace (?:techniczne|serwisowe|konserwacyjne))|sitemiz (?:\\S+ ){0,2}bakım',
    'на сайте (?:ведутся|проводятся) технические работы|сайт (?:\\S+ ){0,2}на техническо[ме] обслуживани',
    '(?:网站|系统|網站|系統)正在.{0,4}(?:维护|維護)|(?:ただいま|只今|現在).{0,12}メンテナンス(?:中|を)|점검 ?중입니다|الموقع (?:\\S+ )?(?:تحت|قيد) الصيانة',
  ),
  consent: anyOf(
    '(?:accept|agree|consent) (?:\\S+ ){0,5}to (?:continue|proceed|access|enter)|to (?:continue|proceed) (?:\\S+ ){0,5}(?:accept|agree|consent)',
  ),
}

/** What the rest of a maintenance page says, and a page about the upkeep of something else does not. */
export const BACK_SOON = anyOf(
  '\\bback (?:online|soon|shortly|in |at |by |up)|right back|(?:try again|check back|come back) (?:later|soon|shortly|in )|(?:for|appreciate) your patience|inconvenience|available (?:again )?(?:soon|shortly)',
  '(?:bald|gleich|kürze) wieder|später (?:noch|erneut|wieder)|de retour|revenons|réessayer|volvemos|volveremos|más tarde|voltamos|voltaremos|mais tarde',
  'torneremo|più tardi|(?:snel|zo) (?:weer )?terug|later opnieuw|wracamy|wrócimy|daha sonra|скоро верн|позже|稍后|稍後|しばらく|잠시 후|سنعود',
)

/** The sentence is about what may or will happen: "open until the position has been filled". */
export const NOT_NOW =
  /(?:^| )(?:if|when|once|until|after|unless|whether|will|wenn|falls|sobald|bis|si|lorsque|cuando|quando|se|als|zodra|если|когда)(?: |$)/

/** The heading of a page that explains a notice. */
export const EXPLAINING =
  /^(?:how|why|what|fix|fixing|warum|wie|pourquoi|comment|cómo|como) |\b(?:explained|meaning|guide|examples?|templates?)\b/

export const COOKIES = /cookie|kuki|куки|çerez|ciastecz|クッキー|쿠키|تعريف الارتباط|personal data|tracking/

export const ACCEPT = anyOf(
  '^(?:yes )?(?:i )?(?:accept|agree|allow|consent)|akzeptieren|zustimmen|einverstanden|accepte|acept[ao]|aceit[ao]|concordo|accett[ao]',
  'akkoord|akceptuj|zgadzam|kabul|принять|принимаю|соглас|接受|同意|동의|수락|قبول|أوافق',
)

export const APPLY = anyOf(
  '^apply(?: now| here| online| today| for this \\S+)?$|^(?:jetzt |online )?bewerben$|^postule[rz]|^(?:inscribirme|postular|candidatar se|candidati)$',
  '^solliciteer|^aplikuj|^başvur$|^откликнуться$|^立即申请$|^応募する$|^지원하기$',
)
